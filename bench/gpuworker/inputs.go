package main

import (
	"fmt"
	"io"
	"math"
	"slices"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/bench/internal/catalog"
	"example.com/ordo/bench/internal/composed"
	"example.com/ordo/bench/internal/host"
	"example.com/ordo/bench/internal/protocol"
	"example.com/ordo/ops"
)

// inputs is the holder of a cell whose elements are of type T.
type inputs[T protocol.Elem] struct {
	*worker
	side  ops.Side
	fresh bool

	args catalog.Call

	host   []*array.Array // each row of values
	values []*array.Array // the same, on the device
	shared []*array.Array // on the device: the sequence of a search, or the other operands of an op of the catalog
}

func load[T protocol.Elem](w *worker, req request) (holder, error) {
	size := backend.Size(req.Shape)
	data, r := make([]T, req.Calls*size), io.NewSectionReader(w.exchange, 0, math.MaxInt64)
	if _, err := io.ReadFull(r, protocol.Bytes(data)); err != nil {
		return nil, err
	}
	in := &inputs[T]{worker: w, side: ops.Left, fresh: req.Fresh, args: catalog.NewCall(len(req.Shape), req.Axis, 0)}
	if req.Right {
		in.side = ops.Right
	}
	for row := range slices.Chunk(data, size) {
		borrowed := array.Borrow(row, req.Shape...)
		in.host, in.values = append(in.host, borrowed), append(in.values, borrowed.To(w.device.Device))
	}
	for _, spec := range req.Shared {
		var operand host.Buffer
		if err := operand.Read(r, spec); err != nil {
			return nil, err
		}
		in.shared = append(in.shared, operand.Borrow().To(w.device.Device))
	}
	if err := array.Eval(slices.Concat(in.values, in.shared)...); err != nil {
		return nil, err
	}
	return in, w.device.Synchronize()
}

// time releases each result as a program would, and forces no collection: a call pays for any that it needs.
func (in *inputs[T]) time(method string, rows []int) (reply, error) {
	var rep reply
	for _, row := range rows {
		result, err := in.call(&rep, method, row)
		if err != nil {
			return reply{}, err
		}
		result.Release()
	}
	return rep, nil
}

func (in *inputs[T]) answers(method string, rows []int) (reply, error) {
	var rep reply
	w := io.NewOffsetWriter(in.exchange, 0)
	for _, row := range rows {
		result, err := in.call(new(reply), method, row)
		if err != nil {
			return reply{}, err
		}
		data, err := host.ToSlice(result)
		if err != nil {
			return reply{}, err
		}
		rep.Results = append(rep.Results, host.SpecOf(result))
		result.Release()
		if _, err := w.Write(data); err != nil {
			return reply{}, err
		}
	}
	return rep, nil
}

// call makes one call on an idle device. The clock runs from building the graph until the result is there.
func (in *inputs[T]) call(rep *reply, method string, row int) (result *array.Array, err error) {
	values, operand := in.values[row], in.values[row]
	if method == "search" || method == "take-where" {
		operand = in.shared[0]
	}
	if in.fresh {
		operand = ops.Maximum(operand, operand)
		defer operand.Release()
		if err := in.device.clock(new(reply), func() error { return array.Eval(operand) }); err != nil {
			return nil, err
		}
	}
	err = in.device.clock(rep, func() error {
		switch method {
		case "search":
			result = ops.SearchSorted(operand, values, in.side)
		case "take-where":
			result = composed.TakeWhere(operand, values, composed.Before(in.side))
		case "upload":
			result = in.host[row].To(in.device.Device)
		case "download":
			data, err := array.ToSlice[T](operand)
			result = array.Borrow(data)
			return err
		default:
			build, ok := catalog.Ops[method]
			if !ok {
				return fmt.Errorf("unknown method %q", method)
			}
			operands := catalog.Arrays{operand}
			copy(operands[1:], in.shared)
			result = build(in.args.With(operands))[0]
		}
		return array.Eval(result)
	})
	return result, err
}
