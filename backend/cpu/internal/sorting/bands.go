package sorting

import (
	"runtime"
	"slices"

	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

// A Result is memory for elements or for their positions. One of its fields is nil.
type Result[K dtype.Key] struct {
	Values    []K
	Positions []uint32
}

// A band is some of the elements of a row whose true keys are from lo to hi: in the row's order, take of those
// that follow the first skip. They go to the result from a place on.
type band[K dtype.Key] struct {
	lo, hi         K
	skip, take, at int
}

// maxBands bounds the bands of one pass, each of which costs a comparison of every key.
const maxBands = 4

type bands[K dtype.Key] [maxBands]band[K]

// extract stores some bands of a row.
func (s *Sorter[K]) extract(dst Result[K], row []K, wanted bands[K]) error {
	return s.run(extractor[K]{s.codec(), &s.tier.Masks, dst, row, false}, wanted)
}

// extractPartition stores a row's elements that come before a tie, then the tie, and then the rest.
func (s *Sorter[K]) extractPartition(dst Result[K], row []K, t tie[K]) error {
	return s.run(extractor[K]{s.codec(), &s.tier.Masks, dst, row, dst.Values != nil}, bands[K]{
		{lo: ^dtype.MaxKey[K](), hi: t.key - 1, take: t.first},
		{lo: t.key, hi: t.key, at: t.first, take: t.end - t.first},
		{lo: t.key + 1, hi: dtype.MaxKey[K](), at: t.end, take: len(row) - t.end},
	})
}

func (s *Sorter[K]) run(e extractor[K], wanted bands[K]) error {
	row := e.row
	if len(row) >= 8*grain && runtime.GOMAXPROCS(0) > 1 {
		return extractShared(e, s.threads, wanted)
	}
	for from := 0; from < len(row); from += grain {
		if from > 0 && s.threads.Err() != nil {
			return s.threads.Err()
		}
		e.extract(from, min(from+grain, len(row)), &wanted)
	}
	return nil
}

type extractor[K dtype.Key] struct {
	codec[K]
	masks *simd.Masks
	dst   Result[K]
	row   []K
	deals bool // whether the first band and the third are stored by one loop
}

// extract stores what a range of the row has of some bands, and leaves in those what is still to come.
func (e *extractor[K]) extract(from, to int, wanted *bands[K]) {
	b := getBuffers()
	defer b.put()
	for ; from < to; from += block {
		elements := e.row[from:min(from+block, to)]
		keys, _ := e.keys(b, elements)
		if !e.deals {
			for i := range wanted {
				e.extractBand(b, &wanted[i], elements, keys, from)
			}
		} else if e.dealSides(b, wanted, elements, keys) < len(keys) {
			e.extractBand(b, &wanted[1], elements, keys, from)
		}
	}
}

// extractBand stores what a block, which starts at a position, has of a band.
func (e *extractor[K]) extractBand(b *buffers, w *band[K], elements, keys []K, position int) {
	if w.take == 0 {
		return
	}
	words := e.within(b, keys, w.lo, w.hi)
	found, end := simd.Count(words), w.at+w.take
	taken := w.consume(found)
	if taken.take == 0 {
		return
	}
	simd.Trim(words, found, taken.skip, taken.take)
	if e.dst.Values == nil {
		e.masks.Positions(e.dst.Positions[taken.at:end], mem.As[uint32](b.spare[:]), words, taken.take, uint32(position))
	} else {
		e.masks.Pick(mem.As[byte](e.dst.Values[taken.at:end]), mem.As[byte](b.spare[:]), mem.As[byte](elements), words, taken.take, mem.SizeOf[K]())
	}
}

// dealSides stores what a block has of the two sides of a partition, and returns how many elements that is.
func (e *extractor[K]) dealSides(b *buffers, w *bands[K], elements, keys []K) int {
	const room = block + simd.Slack
	left, right, spare := e.dst.Values[w[0].at:], e.dst.Values[w[2].at:], mem.As[K](b.spare[:])
	if w[0].take < room {
		left = spare
	}
	if w[2].take < room {
		right = spare[room:]
	}
	less, greater := e.deal(left, right, elements, keys, w[1].lo)
	if w[0].take < room {
		copy(e.dst.Values[w[0].at:], left[:less])
	}
	if w[2].take < room {
		copy(e.dst.Values[w[2].at:], right[:greater])
	}
	w[0].consume(less)
	w[2].consume(greater)
	return less + greater
}

// consume passes the next n elements with w's keys, and returns the band of those that w wants.
func (w *band[K]) consume(n int) band[K] {
	skip := min(w.skip, n)
	taken := band[K]{w.lo, w.hi, skip, min(w.take, n-skip), w.at}
	w.skip, w.take, w.at = w.skip-skip, w.take-taken.take, w.at+taken.take
	return taken
}

// extractShared counts each band in each piece of the row first, which tells every piece where its elements go.
func extractShared[K dtype.Key](e extractor[K], threads Threads, wanted bands[K]) error {
	pieces := make([]bands[K], (len(e.row)+grain-1)/grain)
	err := threads.Parallel(len(e.row), grain, func(from, to int) error {
		b := getBuffers()
		defer b.put()
		for elements := range slices.Chunk(e.row[from:to], block) {
			keys, _ := e.keys(b, elements)
			for i, w := range &wanted {
				if w.take > 0 {
					pieces[from/grain][i].take += simd.Count(e.within(b, keys, w.lo, w.hi))
				}
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for piece := range pieces {
		for i := range wanted {
			pieces[piece][i] = wanted[i].consume(pieces[piece][i].take)
		}
	}
	return threads.Parallel(len(e.row), grain, func(from, to int) error {
		e.extract(from, to, &pieces[from/grain])
		return nil
	})
}
