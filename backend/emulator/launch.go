package emulator

import (
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"example.com/ordo/backend"
	"example.com/ordo/backend/gpu"
)

// A program is a loaded kernel. Its shared memory and its fibers are globals, so it runs one launch at a time.
type program struct {
	mu  sync.Mutex
	run func(*launch)
}

// launch mirrors the struct Launch of fibers.h.
type launch struct {
	params                                         *byte
	buffers                                        *buffer
	modes                                          *int32
	bufferCount, blocks, reversed, flushSubnormals int64
	block, thread                                  int64
	problem                                        problem
	details                                        [3]int64
}

type buffer struct {
	data  *byte
	bytes int64
}

func (d *driver) Launch(p gpu.Program, l gpu.Launch) error {
	buffers := make([]buffer, len(l.Buffers))
	for i, region := range l.Buffers {
		b, err := memoryOf(region)
		if err != nil {
			return fmt.Errorf("buffer %d: %w", i, err)
		}
		buffers[i] = buffer{unsafe.SliceData(b), int64(len(b))}
	}
	args := &launch{
		params: &l.Params[0], buffers: &buffers[0], modes: unsafe.SliceData(l.Modes),
		bufferCount: int64(len(buffers)), blocks: int64(l.Blocks),
		reversed: int64(d.options & Reversed), flushSubnormals: int64(d.options & MetalLimits),
	}

	program := p.(*program)
	program.mu.Lock()
	defer program.mu.Unlock()
	program.run(args)
	runtime.KeepAlive(args)
	if args.problem != none {
		return fmt.Errorf("%w: emulator: thread %d of block %d %s",
			backend.ErrDevice, args.thread, args.block, args.problem.describe(args.details))
	}
	return nil
}

// problem mirrors the enum Problem of fibers.h.
type problem int64

const (
	none problem = iota
	bufferBounds
	sharedBounds
	misaligned
	bufferCount
	tooMuchShared
	badBarrier
	badShuffle
)

func (p problem) describe(details [3]int64) string {
	buffer, got, limit := details[0], details[1], details[2]
	switch p {
	case bufferBounds:
		return fmt.Sprintf("uses element %d of buffer %d, which has %d", got, buffer, limit)
	case sharedBounds:
		return fmt.Sprintf("uses element %d of a shared array of %d", got, limit)
	case misaligned:
		return fmt.Sprintf("views buffer %d, which is not aligned to %d bytes", buffer, got)
	case bufferCount:
		return fmt.Sprintf("is given %d buffers, and takes %d", got, limit)
	case tooMuchShared:
		return fmt.Sprintf("declares %d bytes of shared memory, and the limit is %d", got, limit)
	case badBarrier:
		return "does not reach the same barrier as thread 0"
	case badShuffle:
		return "is in a warp in which a lane skips a shuffle, ballot or warp barrier, or names a lane that does not exist"
	default:
		return "overflows its stack"
	}
}
