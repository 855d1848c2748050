// Package torch is a thin layer on gotch's bindings to libtorch. Tensors belong to a scope, which frees them together
// and turns any failure into one error at its edge.
package torch

import (
	"runtime"
	"sync/atomic"

	"github.com/sugarme/gotch/libtch"

	"karl/internal/quant"
)

// Mode says how a scope computes.
type Mode struct {
	Device  Device
	Threads int  // for one operation; 0 means 1
	Grad    bool // record operations for Backward
	// Hurry has a second core take part in the products of Byte matrices, if no other scope is open. It keeps that
	// core busy, so it is for short passes.
	Hurry bool
}

// Scope owns the tensors made inside one Run. It stays on the goroutine that was given it.
type Scope struct {
	device Device
	grad   bool
	helper *quant.Helper
	owned  []libtch.Ctensor
	out    *[4]libtch.Ctensor // cgo needs the results' room to be an allocation of its own
}

// failure is libtorch's complaint, on its way to the scope's edge.
type failure string

func (f failure) Error() string { return "libtorch: " + string(f) }

// running counts the open scopes.
var running atomic.Int64

// Run calls f in a new scope and frees the tensors that were not kept. Runs do not nest.
func Run(mode Mode, f func(*Scope)) (err error) {
	alone := running.Add(1) == 1
	defer running.Add(-1)
	runtime.LockOSThread() // libtorch's last error, gradient mode and thread pool belong to the OS thread
	defer runtime.UnlockOSThread()
	setThreads(max(mode.Threads, 1))
	libtch.AtGradSetEnabled(int(flag(mode.Grad)))

	s := &Scope{device: mode.Device, grad: mode.Grad, out: new([4]libtch.Ctensor)}
	if mode.Hurry && alone && runtime.GOMAXPROCS(0) > 1 {
		s.helper = quant.StartHelper()
		defer s.helper.Stop()
	}
	defer func() {
		s.freeFrom(0)
		switch caught := recover().(type) {
		case nil:
		case failure:
			err = caught
		case exit:
			err = caught.err
		default:
			panic(caught)
		}
	}()
	f(s)
	return nil
}

// Fail leaves the scope at once, and makes Run return err.
func (s *Scope) Fail(err error) { panic(exit{err}) }

type exit struct{ err error }

// Use brings a kept tensor into the scope, so that it can start an expression.
func (s *Scope) Use(t Tensor) Tensor { return Tensor{t.c, s, t.packed} }

// Only calls f and at once frees every tensor that it made but the one it returns.
func (s *Scope) Only(f func() Tensor) Tensor {
	mark := len(s.owned)
	result := libtch.AtShallowClone(f().handle())
	s.freeFrom(mark)
	return s.own(result)
}

func (s *Scope) freeFrom(mark int) {
	for _, c := range s.owned[mark:] {
		libtch.AtFree(c)
	}
	s.owned = s.owned[:mark]
}

func (s *Scope) own(c libtch.Ctensor) Tensor {
	check()
	s.owned = append(s.owned, c)
	return Tensor{c: c, s: s}
}

// apply runs one operation and owns its result.
func (s *Scope) apply(op func(out *libtch.Ctensor)) Tensor {
	if s == nil {
		panic(failure("a kept tensor starts an expression without Scope.Use"))
	}
	op(&s.out[0])
	return s.own(s.out[0])
}

func flag(b bool) int32 {
	if b {
		return 1
	}
	return 0
}
