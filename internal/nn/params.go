// Package nn has the layers that karl's models are made of, their weights' files, and their training loop.
package nn

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"karl/internal/torch"
)

// Params are the named weights of one model.
type Params struct {
	Device  torch.Device
	names   []string
	tensors []torch.Tensor
}

// Builder hands weights to a model's constructor, under a prefix of their names.
type Builder struct {
	*source
	prefix string
	frozen *torch.Precision
}

type source struct {
	params *Params
	scope  *torch.Scope
	file   *File
	random *rand.Rand
}

// lacking stops a constructor at the first weight that its file does not have.
type lacking struct{ error }

// Init calls a model's constructor with seeded random weights.
func Init(device torch.Device, seed uint64, construct func(Builder)) (*Params, error) {
	return build(&source{params: &Params{Device: device}, random: rand.New(rand.NewPCG(seed, 0))}, construct)
}

// Load calls a model's constructor with the weights of a file, which must have all of them.
func Load(device torch.Device, file *File, construct func(Builder)) (*Params, error) {
	return build(&source{params: &Params{Device: device}, file: file}, construct)
}

func build(src *source, construct func(Builder)) (params *Params, err error) {
	defer func() {
		switch caught := recover().(type) {
		case nil:
		case lacking:
			err = caught.error
		default:
			panic(caught)
		}
		if err != nil {
			src.params.Free()
			params = nil
		}
	}()
	return src.params, torch.Run(torch.Mode{Device: src.params.Device}, func(s *torch.Scope) {
		src.scope = s
		construct(Builder{source: src})
	})
}

// In returns the builder of a part of the model.
func (b Builder) In(name any) Builder {
	b.prefix = fmt.Sprint(b.prefix, name, ".")
	return b
}

// Frozen returns the builder of a part that is never trained, and whose weights are rounded for speed: its matrices
// to a precision on a CPU, and all of them to half precision on a GPU, where its input must be Native too.
func (b Builder) Frozen(precision torch.Precision) Builder {
	b.frozen = &precision
	return b
}

// Weight returns a weight, which in a new model is normal with the given mean and deviation.
func (b Builder) Weight(name string, mean, deviation float64, shape ...int) torch.Tensor {
	name = b.prefix + name
	var array Array
	if b.file == nil {
		array = b.normal(mean, deviation, shape)
	} else if array = b.file.Arrays[name]; !slices.Equal(array.Shape, shape) || array.Type != "F32" && array.Type != "F16" {
		panic(lacking{fmt.Errorf("it lacks the weight %s, as F32 or F16 of shape %v", name, shape)})
	}
	weight := b.scope.Only(func() torch.Tensor {
		if b.frozen != nil {
			return array.Tensor(b.scope).Native()
		}
		return array.Tensor(b.scope)
	})
	switch {
	case len(shape) == 2 && b.frozen != nil:
		weight = weight.KeepPacked(*b.frozen)
	case len(shape) == 2 && array.Type == "F16": // so packing loses nothing
		weight = weight.KeepPacked(torch.Half)
	default:
		weight = weight.Keep()
	}
	b.params.names, b.params.tensors = append(b.params.names, name), append(b.params.tensors, weight)
	return weight
}

func (b Builder) normal(mean, deviation float64, shape []int) Array {
	n := 1
	for _, size := range shape {
		n *= size
	}
	data := make([]float32, n)
	for i := range data {
		data[i] = float32(mean + deviation*b.random.NormFloat64())
	}
	return Array{"F32", shape, Cast[byte](data)}
}

// Save adds the weights to a file, in half precision.
func (p *Params) Save(f *File) error {
	return torch.Run(torch.Mode{Device: p.Device}, func(s *torch.Scope) {
		for i, name := range p.names {
			f.Arrays[name] = ArrayOf(s.Use(p.tensors[i]), true)
		}
	})
}

// Free releases the weights.
func (p *Params) Free() {
	for _, t := range p.tensors {
		t.Free()
	}
	p.names, p.tensors = nil, nil
}
