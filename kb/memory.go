package kb

import (
	"runtime"
	"syscall"
	"unsafe"
)

const hugePage = 2 << 20

// allocate makes an array for a build, which reads and writes it all over. Huge pages make that cheaper.
func allocate[T any](n int) []T {
	items := make([]T, n)
	if memory := array(&items).bytes; len(memory) >= 2*hugePage {
		aligned := memory[-uintptr(unsafe.Pointer(&memory[0]))%hugePage:]
		_ = syscall.Madvise(aligned, syscall.MADV_HUGEPAGE) // only advice
	}
	return items
}

// push is append for an array that grows large. It copies less often, and leaves the spare room untouched.
func push[T any](items []T, more ...T) []T {
	if len(items)+len(more) > cap(items) {
		items = append(allocate[T](2 * (len(items) + len(more)))[:0], items...)
	}
	return append(items, more...)
}

// large is the number of terms or triples from which a build's memory matters more than the time of a collection,
// which grows with the heap of the whole process.
const large = 500_000

// reclaim lets what follows in a large build reuse the memory that has been dropped.
func reclaim(terms uint32) {
	if terms >= large {
		runtime.GC()
	}
}
