package torch

import (
	"runtime"
	"sync"
	"time"
)

// Lane runs one kind of short pass on the CPU: on two threads while a second core is free, and else on one. The zero
// Lane is ready, and is safe for concurrent use.
type Lane struct {
	mutex  sync.Mutex    // held for a pass that has the process to itself
	passes int           // of those
	narrow time.Duration // what the last such pass on one thread took, for each unit of size
	closed time.Time     // until when passes have one thread
}

// Two threads wait for each other after every operation, so they are far slower than one when another process has
// the second core. A pass that loses time that way closes the lane for patience times as long.
const patience = 30

// The first passes have one thread, since the very first is slow for other reasons; and so do a few in this many.
const remeasured = 64

// Run is the package's Run, for a pass whose time grows with size and whose result does not depend on the threads.
func (l *Lane) Run(size int, f func(*Scope)) error {
	if running.Load() > 0 || runtime.GOMAXPROCS(0) < 2 || !l.mutex.TryLock() {
		return Run(Mode{}, f)
	}
	defer l.mutex.Unlock()
	start := time.Now()
	if l.passes++; l.passes%remeasured <= 2 || start.Before(l.closed) {
		defer func() { l.narrow = time.Since(start) / time.Duration(size) }()
		return Run(Mode{}, f)
	}
	done := make(chan error)
	wideThread() <- func() { done <- Run(Mode{Threads: 2}, f) }
	err := <-done
	l.closed = time.Now().Add(patience * (time.Since(start) - l.narrow*time.Duration(size)))
	return err
}

// wideThread takes the passes with two threads, since each OS thread has its own pool, and resizing one is slow.
var wideThread = sync.OnceValue(func() chan<- func() {
	passes := make(chan func())
	go func() {
		runtime.LockOSThread()
		shortenSpin()
		for pass := range passes {
			pass()
		}
	}()
	return passes
})
