package gpu

var (
	radixCountKernel   = builtInOrdered("radix_count.cu")
	radixScanKernel    = builtIn("radix_scan.cu")
	radixScatterKernel = builtInOrdered("radix_scatter.cu")
)

const (
	// digitBits gives a digit for each thread of a block. Wider ones would save passes, but shorten the runs
	// that each writes.
	digitBits = 8
	digits    = 1 << digitBits

	// spansPerProcessor makes whole waves of blocks, whether two, three, four or six run at once. More spans
	// would even out the last wave, but add to the counts.
	spansPerProcessor = 12

	// Up to fewSpans to a line, each block adds up the counts that it needs, which saves a launch.
	fewSpans = 8
)

// A bucketing is what a pass takes as an element's digit.
type bucketing int

const (
	byDigit  bucketing = iota // some bits of its key
	byClass                   // where it lies among the keys of its row's finished selections
	byPrefix                  // as byDigit, but only if the bits above are those that a selection has found
)

// pass mirrors the kernels' struct Pass.
type pass struct {
	in                rows
	descending, shift int64
	spans, spanLength int64
	ranks             int64
}

// A radix is a way to divide long rows among blocks, and the memory for their counts. A line is a row, or under
// byPrefix one rank of a row, and each block takes one span of a line. No block waits for another: a launch
// counts every span's digits, and the next one reads those counts.
type radix struct {
	*sorter
	pass
	by                 bucketing
	lines              int
	counts, selections Region
}

// newRadix plans passes over rows of n. Unless they are byDigit, each row has the given number of selections.
func (s *sorter) newRadix(by bucketing, n int, selections Region, ranks int) (*radix, error) {
	lines := s.count
	if by == byPrefix {
		lines *= ranks
	}
	tiles := divideUp(n, s.tile())
	tilesPerSpan := divideUp(tiles, max(spansPerProcessor*s.g.device.caps.Processors/lines, 1))
	spans := divideUp(tiles, tilesPerSpan)
	p := pass{descending: int64(s.Order), spans: int64(spans), spanLength: int64(tilesPerSpan) * int64(s.tile()), ranks: int64(ranks)}
	counts, err := s.g.Scratch(lines * spans * digits * 4)
	return &radix{s, p, by, lines, counts, selections}, err
}

// call returns a call with a block for each span.
func (r *radix) call(k orderedKernel, buffers ...Region) Call {
	return Call{k[r.wordBytes()], r.lines * int(r.spans), []int{TypeMode(r.dtype), int(r.by)}, buffers}
}

// tally starts a pass over in, by counting the digits that lie shift bits up.
func (r *radix) tally(in batch, shift int) error {
	r.pass.in, r.shift = in.rows, int64(shift)
	err := Queue(r.g, r.call(radixCountKernel, r.counts, in.elements, r.selections), &r.pass)
	if err != nil || r.spans <= fewSpans {
		return err
	}
	return Queue(r.g, Call{radixScanKernel, r.lines * digits / (Threads / Lanes), nil, []Region{r.counts}}, &r.spans)
}

// distribute sorts in by one digit, stably, and fills each row of out with the ranks that run from start.
func (r *radix) distribute(out, in batch, shift, start int) error {
	if err := r.tally(in, shift); err != nil {
		return err
	}
	p := struct {
		pass                                                   pass
		out                                                    rows
		start, readsPositions, writesPositions, writesElements int64
	}{r.pass, out.rows, int64(start), int64(flag(in.hasPositions())), int64(flag(out.hasPositions())), int64(flag(out.hasElements()))}
	return Queue(r.g, r.call(radixScatterKernel, out.elements, out.positions, in.elements, in.positions, r.counts, r.selections), &p)
}

// passes returns how many digits a key has.
func (s *sorter) passes() int { return 8 * s.dtype.Size() / digitBits }

// sortByDigits is sort for long rows: a radix sort, from the least significant digit up.
func (s *sorter) sortByDigits(out, in batch, start int) error {
	n, last := int(in.rows.n), s.passes()-1
	r, err := s.newRadix(byDigit, n, s.none, 0)
	if err != nil {
		return err
	}
	// Passes write two batches in turn. The one that the last pass does not read may borrow out's memory.
	var turns [2]batch
	if out.rows.n == in.rows.n {
		turns[0] = out
	}
	for i := range last {
		next := &turns[(last-i)%2]
		if *next, err = s.scratch(*next, n); err != nil {
			return err
		}
		if err := r.distribute(*next, in, i*digitBits, 0); err != nil {
			return err
		}
		in = *next
	}
	return r.distribute(out, in, last*digitBits, start)
}
