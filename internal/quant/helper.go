package quant

import "sync/atomic"

// Helper is a second core that takes part in packing and in products. It stays awake between them, since waking
// takes about as long as one. It serves one caller at a time, who does whatever work it comes too late for.
type Helper struct {
	job     atomic.Pointer[job]
	stopped atomic.Bool
}

// job is parts of work, which the caller takes from the front and the helper from the back.
type job struct {
	parts       int
	do          func(part, next int)
	taken, done atomic.Int64
}

// StartHelper keeps a core busy until Stop.
func StartHelper() *Helper {
	h := new(Helper)
	go func() {
		var last *job
		for !h.stopped.Load() {
			if j := h.job.Load(); j != last {
				last = j
				j.work(j.parts-1, -1)
			}
		}
	}()
	return h
}

// Stop frees the core.
func (h *Helper) Stop() { h.stopped.Store(true) }

// share calls do once for each part, with the part that the same core is likely to take next.
func (h *Helper) share(parts int, do func(part, next int)) {
	j := &job{parts: parts, do: do}
	if h != nil {
		h.job.Store(j)
	}
	j.work(0, 1)
	for j.done.Load() < int64(parts) { //nolint:revive // the helper's last part ends sooner than a sleep would
	}
}

func (j *job) work(part, step int) {
	for ; j.taken.Add(1) <= int64(j.parts); part += step {
		j.do(part, part+step)
		j.done.Add(1)
	}
}
