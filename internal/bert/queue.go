package bert

import (
	"slices"
	"sync"
)

// queue lets the texts of concurrent requests share a pass. None waits for company: a pass takes those that came
// while the one before it ran.
type queue struct {
	turn chan struct{} // full while a pass runs

	mutex   sync.Mutex
	waiting []*ticket
}

type ticket struct {
	text *Text
	done chan error
}

func newQueue() *queue { return &queue{turn: make(chan struct{}, 1)} }

// join returns once a pass, by this caller or by another, has read a text.
func (q *queue) join(text *Text, pass func([]*Text) error) error {
	own := &ticket{text, make(chan error, 1)}
	q.mutex.Lock()
	q.waiting = append(q.waiting, own)
	q.mutex.Unlock()
	for {
		select {
		case err := <-own.done:
			return err
		case q.turn <- struct{}{}:
			q.serve(pass)
		}
	}
}

// serve runs one pass, for the text that has waited longest and those of its padded length, and ends the turn.
func (q *queue) serve(pass func([]*Text) error) {
	defer func() { <-q.turn }()
	var taken []*ticket
	var texts []*Text
	q.mutex.Lock()
	q.waiting = slices.DeleteFunc(q.waiting, func(t *ticket) bool {
		fits := len(texts) == 0 || len(texts) < gpuRows && gpuLength(t.text) == gpuLength(texts[0])
		if fits {
			taken, texts = append(taken, t), append(texts, t.text)
		}
		return fits
	})
	q.mutex.Unlock()
	if len(texts) == 0 {
		return
	}
	err := pass(texts)
	for _, t := range taken {
		t.done <- err
	}
}
