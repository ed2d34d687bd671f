package gpu

import "example.com/ordo/backend"

var scanKernel = builtIn("scan.cu")

// A scanStage is what a launch of scan.cu does. That file describes the tree.
type scanStage int

const (
	leavesStage  scanStage = iota // it sets each node of the tree to the total of its own segment
	nodesStage                    // it adds to evenly spaced nodes those before them that they cover
	resultsStage                  // it scans each segment, and folds in the nodes that come before it
)

// scanParams mirrors the Params of scan.cu.
type scanParams struct {
	tiling         tiling
	nodes, spacing int64
	out            rows
	init           Layout
	formula        Formula
}

// Scan sets out, which may have any layout, to a scan of in, which may be a formula. If a row is one segment
// it takes one launch, and otherwise it reads in twice, so that no block has to wait for another.
func (g *Context) Scan(out, in backend.View, s backend.Scan) error {
	shape := foldShape{backend.Size(in.Shape[:s.Axis]), in.Shape[s.Axis], backend.Size(in.Shape[s.Axis+1:])}
	t := g.scanTiling(shape)
	nodes := foldShape{shape.outer, int(t.segments) - 1, shape.inner}
	p := &scanParams{nodes: int64(nodes.n), out: rowsOf(out.Layout, s.Axis)}

	var (
		tree Region
		err  error
	)
	if nodes.n > 0 {
		if tree, err = g.Scratch(nodes.size() * accumulatorOf(s.Op, out.DType).Size()); err != nil {
			return err
		}
	}
	modes := foldModes(s.Op, in.DType, out.DType, s.Init)
	stageMode := len(modes)
	call := Call{Kernel: scanKernel, Modes: modes, Buffers: []Region{Whole(out), tree.or(Whole(out)), bindInit(&p.init, s.Init).or(Whole(out))}}
	if err := g.Bind(&call, &p.formula, in); err != nil {
		return err
	}
	queue := func(stage scanStage, t tiling, spacing int) error {
		call.Modes[stageMode], call.Blocks, p.tiling, p.spacing = int(stage), g.limitBlocks(int(t.tiles)), t, int64(spacing)
		return Queue(g, call, p)
	}

	leaves := t
	leaves.tiles -= t.groups // nothing comes after a row's last segment
	err = queue(leavesStage, leaves, 1)
	for spacing := 1; nodes.n > 1 && err == nil; {
		t := g.scanTiling(nodes)
		err = queue(nodesStage, t, spacing)
		nodes.n, spacing = nodes.n/int(t.span), spacing*int(t.span)
	}
	if err != nil {
		return err
	}
	return queue(resultsStage, t, 1)
}

// scanTiling gives each thread one batch.
func (g *Context) scanTiling(s foldShape) tiling {
	neighbors := Lanes
	if g.shareOf(s) <= foldBatch && s.n <= Threads*foldBatch { // one launch matters more than whole sectors
		neighbors = 1
	}
	return newTiling(s, s.teamFor(foldBatch, neighbors), foldBatch)
}
