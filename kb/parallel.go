package kb

import (
	"runtime"

	"golang.org/x/sync/errgroup"
)

// stretch is how many numbers one call of inParallel's work takes.
const stretch = 1 << 14

// inParallel calls work on all cores, with stretches that together are the numbers below n.
func inParallel(n uint32, work func(from, to uint32)) {
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for from := uint32(0); from < n; from += stretch {
		workers.Go(func() error {
			work(from, min(from+stretch, n))
			return nil
		})
	}
	_ = workers.Wait()
}

// beside runs first and second at once.
func beside(first, second func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		first()
	}()
	second()
	<-done
}
