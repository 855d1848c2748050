package quant

import "sync"

// span is how a row of input was rounded: the byte b stands for least + b·step.
type span struct{ least, step float32 } //nolint:unused // the assembly writes and reads both

// rounded is rows of input as bytes.
type rounded struct {
	bytes []byte
	spans []span
}

var spare = sync.Pool{New: func() any { return new(rounded) }}

// Multiply sets y to x·weightsᵀ + bias, and reports whether their sizes fit: y is [rows, out] and x is [rows, in].
// A row's result depends neither on the other rows nor on the helper, which may be nil.
func (m *Matrix) Multiply(y, x, bias []float32, helper *Helper) bool {
	rows := len(x) / m.in
	if rows == 0 || len(x) != rows*m.in || len(y) != rows*m.out || len(bias) != m.out {
		return false
	}
	r := spare.Get().(*rounded)
	defer spare.Put(r)
	r.bytes, r.spans = append(r.bytes[:0], make([]byte, len(x))...), append(r.spans[:0], make([]span, rows)...)
	for i := range rows {
		round(&r.bytes[i*m.in], &r.spans[i], &x[i*m.in], &m.damping[0], m.in)
	}
	runs := m.in / run
	helper.share(len(m.terms), func(p, next int) {
		ahead := &m.blocks[min(max(next, 0), len(m.terms)-1)*runs]
		multiplyPanel(&y[p*panel], &bias[p*panel], m.out, &r.bytes[0], &r.spans[0], rows, m.in, &m.blocks[p*runs], ahead, &m.terms[p])
	})
	return true
}

// round damps n inputs, and rounds them to 256 steps between their least and their greatest.
//
//go:noescape
func round(bytes *byte, s *span, x, damping *float32, n int)

// multiplyPanel computes a panel's outputs for each row, and meanwhile fetches the blocks from ahead into the cache.
//
//go:noescape
func multiplyPanel(y, bias *float32, out int, bytes *byte, spans *span, rows, in int, blocks, ahead *block, t *terms)
