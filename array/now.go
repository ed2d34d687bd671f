package array

import (
	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/primitive"
)

// computeNow returns the result of a pointwise primitive on single elements that are ready on the host, which costs
// less than a node would. For anything else, errors included, it returns nil.
func computeNow(p primitive.Primitive, inputs []*Array) *Array {
	var (
		views [len(backend.Term{}.Args)]*backend.View
		place placement
	)
	if len(inputs) == 0 || len(inputs) > len(views) {
		return nil
	}
	for i, a := range inputs {
		v := a.load()
		if backend.Size(v.view.Shape) != 1 || v.producer.Load() != nil || gpuAt(v.placement) != nil {
			return nil
		}
		if views[i] = &v.view; v.placement != nil {
			place = v.placement
		}
	}
	pointwise, ok := p.(primitive.Pointwise)
	if _, registered := primitive.Name(p); !ok || !registered {
		return nil
	}

	list := specLists.Get().(*[]backend.Spec)
	for _, v := range views[:len(inputs)] {
		*list = append(*list, backend.Spec{DType: v.DType, Shape: v.Shape})
	}
	defer putSpecs(list)
	specs, err := p.Infer(*list)
	if err != nil || len(specs) != 1 || specs[0].Check() != nil {
		return nil
	}
	s, t := newSingle(specs[0]), pointwise.Term()
	s.placement, t.DType = place, specs[0].DType
	cpu.ComputeOne(s.buffer.Bytes, t, views[:len(inputs)]...)
	return s.array()
}
