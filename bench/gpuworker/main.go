// Gpuworker is the Go side of the GPU benchmark. It holds one cell's inputs on a device, and times the calls
// that the driver, "python -m bench.gpu", asks for.
//
// For a "load" request, the file of package protocol holds one row of values for each call, and then the
// operands that all calls share, such as a sequence. An "answers" request overwrites it with the result of each row.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"time"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cuda"
	"example.com/ordo/backend/emulator"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/bench/internal/host"
	"example.com/ordo/bench/internal/protocol"
)

type request struct {
	Action string // "load", "time", "answers" or "unload"

	// For "load":
	DType  string
	Calls  int   // rows of values
	Shape  []int // of each row
	Shared []host.Spec
	Axis   int
	Right  bool
	Fresh  bool // each call's first operand is a new copy, which has no index

	// For "time" and "answers":
	Method string
	Rows   []int // a call is made for each
}

type reply struct {
	Go, Device string `json:",omitempty"`

	Seconds  float64
	Launches int         // by the timed calls
	Results  []host.Spec `json:",omitempty"` // of each row
}

// A holder has a cell's inputs on the device.
type holder interface {
	time(method string, rows []int) (reply, error)
	answers(method string, rows []int) (reply, error)
}

func main() {
	fd := flag.Uint("fd", 3, "descriptor of the file that arrays pass through")
	name := flag.String("device", "cuda", `"cuda" or "emulator"`)
	flag.Parse()
	log.SetFlags(0)
	log.SetPrefix("gpuworker: ")

	device, err := open(*name)
	if err != nil {
		log.Fatal(err)
	}
	w := &worker{device: device, exchange: os.NewFile(uintptr(*fd), "exchange")}
	if err := protocol.Serve(reply{Go: runtime.Version(), Device: device.String()}, w.handle); err != nil {
		log.Fatal(err)
	}
}

type worker struct {
	device   countedDevice
	exchange *os.File
	held     holder
}

func (w *worker) handle(req request) (rep reply, err error) {
	switch {
	case req.Action == "load":
		loadAs, ok := map[string]func(*worker, request) (holder, error){
			"int32":   load[int32],
			"int64":   load[int64],
			"float32": load[float32],
			"float64": load[float64],
		}[req.DType]
		if !ok {
			return reply{}, fmt.Errorf("unknown dtype %q", req.DType)
		}
		w.held, err = loadAs(w, req)
		return reply{}, err
	case req.Action == "unload":
		w.held = nil
		w.device.Trim()
		return reply{}, w.device.Synchronize()
	case w.held == nil:
		return reply{}, errors.New("nothing is loaded")
	case req.Action == "time":
		return w.held.time(req.Method, req.Rows)
	case req.Action == "answers":
		return w.held.answers(req.Method, req.Rows)
	}
	return reply{}, fmt.Errorf("unknown action %q", req.Action)
}

// A countedDevice knows how many kernels it has launched.
type countedDevice struct {
	*gpu.Device
	driver *countingDriver
}

type countingDriver struct {
	gpu.Driver
	launches int
}

func (d *countingDriver) Launch(p gpu.Program, l gpu.Launch) error {
	d.launches++
	return d.Driver.Launch(p, l)
}

func open(name string) (countedDevice, error) {
	var (
		plain backend.Device
		err   error
	)
	switch name {
	case "cuda":
		plain, err = cuda.Open(0)
	case "emulator":
		plain, err = emulator.Open()
	default:
		err = fmt.Errorf("unknown device %q", name)
	}
	if err != nil {
		return countedDevice{}, err
	}
	driver := &countingDriver{Driver: plain.(*gpu.Device).Driver()}
	return countedDevice{gpu.NewDevice(driver), driver}, nil
}

// clock adds the time and the launches of f, and of the work that it queues, to a reply.
func (d countedDevice) clock(rep *reply, f func() error) error {
	launches, start := d.driver.launches, time.Now()
	err := f()
	if err == nil {
		err = d.Synchronize()
	}
	rep.Seconds += time.Since(start).Seconds()
	rep.Launches += d.driver.launches - launches
	return err
}
