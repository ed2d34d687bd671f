package gpu

import (
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
)

var (
	reduceKernel = builtIn("reduce.cu")
	decideKernel = builtIn("decide.cu")
)

const (
	// maxBatches is the most batches that a thread folds before its team gathers. Each doubling halves the
	// cost of gathering, and takes registers for one more partial result.
	maxBatches = 16

	// launchBatches is how many batches a thread folds in the time that another launch would take.
	launchBatches = 8

	// sectorElements is how many neighboring 32-bit elements it takes to waste none of what is fetched.
	sectorElements = sectorBytes / 4

	// minDecideSize is the size from which stopping early may repay the launch that prepares for it.
	minDecideSize = 64 << 10
)

// Reduce sets out, whose elements are those of the axes that are left, to a reduction of in, which may be a formula.
func (g *Context) Reduce(out, in backend.View, r backend.Reduction) error {
	in, shape := foldedTogether(in, r.Axes)
	if out.DType == dtype.Bool && shape.size() >= minDecideSize {
		return g.decide(out, in, shape, r)
	}
	return g.reduce(reducePass{out: out, in: in, shape: shape}, r)
}

// Extreme is Reduce with Minimum or Maximum, which also gives each result's Uint32 position among its elements.
func (g *Context) Extreme(values, positions, in backend.View, op backend.Op, axes backend.AxisSet) error {
	in, shape := foldedTogether(in, axes)
	pass := reducePass{out: values, in: in, shape: shape, source: ownPositions, positions: RegionOf(positions)}
	return g.reduce(pass, backend.Reduction{Op: op})
}

// foldedTogether moves the folded axes of a view up to the last of them, so that they count as one.
func foldedTogether(v backend.View, axes backend.AxisSet) (backend.View, foldShape) {
	var order, folded, inner []int
	shape := foldShape{1, 1, 1}
	for axis, n := range v.Shape {
		if axes.Has(axis) && n > 1 {
			order, folded, inner = append(order, inner...), append(folded, axis), nil
			shape = foldShape{shape.outer * shape.inner, shape.n * n, 1}
		} else {
			inner, shape.inner = append(inner, axis), shape.inner*n
		}
	}
	order = append(append(order, folded...), inner...)
	return v.Arrange(func(l backend.Layout) backend.Layout { return l.Permute(order) }), shape
}

// reduceTiling gives threads as many elements as leaves the whole device busy.
func (g *Context) reduceTiling(s foldShape) tiling {
	share := ceilPowerOfTwo(min(max(g.shareOf(s), foldBatch), maxBatches*foldBatch))
	neighbors := sectorElements
	if share > foldBatch { // there is work to spare, so memory is the limit
		neighbors = Lanes
	}
	team := s.teamFor(share, neighbors)
	if s.inner == 1 {
		team = max(team, min(s.teamFor(foldBatch, 1), neighbors))
	}
	if s.n <= team*launchBatches*foldBatch {
		share = max(share, launchBatches*foldBatch)
	}
	return newTiling(s, team, share)
}

// A positionSource says how a pass knows the positions of the extremes that it finds.
type positionSource int

const (
	noPositions      positionSource = iota
	ownPositions                    // it reads the array itself
	earlierPositions                // it reads the results of an earlier pass, which has left theirs
)

// A reducePass is the arrays of one launch of a reduction.
type reducePass struct {
	out, in            backend.View
	shape              foldShape
	source             positionSource
	positions, earlier Region // of the elements of out and of in, as far as source calls for them
}

// reduce folds each segment to one element, and then the rows of those, until a row is one segment.
func (g *Context) reduce(last reducePass, r backend.Reduction) error {
	accumulator, divisor := accumulatorOf(r.Op, last.out.DType), last.shape.n
	for {
		t := g.reduceTiling(last.shape)
		if t.segments == 1 {
			return g.queueReduce(last, t, r, divisor)
		}
		pass, left := last, foldShape{last.shape.outer, int(t.segments), last.shape.inner}
		var err error
		if pass.out, err = g.scratchView(backend.Spec{DType: accumulator, Shape: []int{left.size()}}); err != nil {
			return err
		}
		if pass.source != noPositions {
			if pass.positions, err = g.Scratch(4 * left.size()); err != nil {
				return err
			}
			last.source, last.earlier = earlierPositions, pass.positions
		}
		if err := g.queueReduce(pass, t, backend.Reduction{Op: r.Op}, divisor); err != nil {
			return err
		}
		last.in, last.shape = pass.out, left
	}
}

func (g *Context) queueReduce(pass reducePass, t tiling, r backend.Reduction, divisor int) error {
	p := struct {
		tiling  tiling
		divisor int64
		init    Layout
		formula Formula
	}{tiling: t, divisor: int64(divisor)}
	out := RegionOf(pass.out)
	modes := append(foldModes(r.Op, pass.in.DType, pass.out.DType, r.Init), flag(r.Mean), int(pass.source))
	buffers := []Region{out, pass.positions.or(out), pass.earlier.or(out), bindInit(&p.init, r.Init).or(out)}
	call := Call{reduceKernel, g.limitBlocks(int(t.tiles)), modes, buffers}
	if err := g.Bind(&call, &p.formula, pass.in); err != nil {
		return err
	}
	return Queue(g, call, &p)
}

// decide is a reduction of Bool that stops early.
func (g *Context) decide(out, in backend.View, shape foldShape, r backend.Reduction) (err error) {
	if r.Init != nil {
		err = g.Copy(out, *r.Init)
	} else {
		err = g.Fill(RegionOf(out), byte(flag(r.Op == backend.Minimum)))
	}
	if err != nil {
		return err
	}
	p := struct {
		tiling  tiling
		formula Formula
	}{tiling: g.reduceTiling(shape)}
	call := Call{decideKernel, g.limitBlocks(int(p.tiling.tiles)), []int{int(r.Op)}, []Region{RegionOf(out)}}
	if err := g.Bind(&call, &p.formula, in); err != nil {
		return err
	}
	return Queue(g, call, &p)
}
