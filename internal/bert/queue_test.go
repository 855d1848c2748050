package bert

import (
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestQueueBatchesThoseThatWaitAndTellsEachItsError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, passes, tooLong := newQueue(), 0, errors.New("too long")
		pass := func(batch []*Text) error {
			passes++
			time.Sleep(time.Second)
			for _, text := range batch {
				if text.States = append(text.States, 1); len(batch) > gpuRows || gpuLength(text) != gpuLength(batch[0]) {
					t.Errorf("a batch of %d is too large, or has two lengths", len(batch))
				}
			}
			if gpuLength(batch[0]) > gpuStep {
				return tooLong
			}
			return nil
		}
		var group sync.WaitGroup
		for i := range 100 {
			group.Go(func() {
				text := &Text{Tokens: make([]Token, 2+i%50)}
				if err := q.join(text, pass); len(text.States) != 1 || (err != nil) != (len(text.Tokens) > gpuStep) {
					t.Errorf("a text of %d tokens was read %d times, with the error %v", len(text.Tokens), len(text.States), err)
				}
			})
		}
		group.Wait()
		if passes > 5 {
			t.Errorf("100 texts took %d passes", passes)
		}
	})
}
