package torch_test

import (
	"sync"
	"testing"

	"karl/internal/torch"
)

func TestLaneRunsEachPassOnceAndReturnsItsError(t *testing.T) {
	var lane torch.Lane
	passes := func() {
		for i := range 50 {
			runs := 0
			err := lane.Run(1, func(s *torch.Scope) {
				runs++
				s.Zeros(1).Rows([]int{i % 2})
			})
			if runs != 1 || (err != nil) != (i%2 == 1) {
				t.Errorf("pass %d ran %d times, with the error %v", i, runs, err)
			}
		}
	}
	passes()
	var group sync.WaitGroup
	for range 4 {
		group.Go(passes)
	}
	group.Wait()
}
