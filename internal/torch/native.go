package torch

/*
#cgo LDFLAGS: -ldl
#define _GNU_SOURCE
#include <dlfcn.h>
#include <malloc.h>
#include <stdlib.h>

// gotch compiles these but has no Go wrapper for them, or one that leaks.
void at_set_num_threads(int);
int at_get_num_threads();
void atg_gelu(void **, void *, char *, int);

static void *karl_gelu(void *x) {
	void *out = NULL;
	atg_gelu(&out, x, "none", 4);
	return out;
}

// Freed tensors stay with the allocator; handing them back to the kernel costs a page fault for each reuse.
static void karl_keep_freed_memory() {
	mallopt(M_MMAP_THRESHOLD, 32 << 20);
	mallopt(M_TRIM_THRESHOLD, 128 << 20);
}

// libtorch warns on the standard error, of things that only its own callers can act on. 2 leaves its errors.
extern int FLAGS_caffe2_log_level;
static void karl_silence_warnings() { FLAGS_caffe2_log_level = 2; }

// The linker drops the CUDA back end as unused. Loading it, where it exists, registers its operators.
// cuDNN's attention is left aside, since it compiles a plan for each shape on each thread.
static void karl_load_cuda() {
	setenv("TORCH_CUDNN_SDPA_DEPRIORITIZED", "1", 0);
	dlopen("libtorch_cuda.so", RTLD_NOW | RTLD_GLOBAL);
}
*/
import "C"

import (
	"strings"
	"sync"
	"unsafe"

	"github.com/sugarme/gotch/libtch"
)

func init() {
	C.karl_keep_freed_memory()
	C.karl_silence_warnings()
}

var loadCUDA = sync.OnceFunc(func() { C.karl_load_cuda() })

// setThreads sets the size of this OS thread's pool. Reading it first makes the setting the thread's own.
func setThreads(n int) {
	if int(C.at_get_num_threads()) != n {
		C.at_set_num_threads(C.int(n))
	}
}

func gelu(out *libtch.Ctensor, x libtch.Ctensor) {
	*out = libtch.Ctensor(C.karl_gelu(unsafe.Pointer(x)))
}

// check panics with libtorch's last error on this thread, if it has one.
func check() {
	message := unsafe.Pointer(libtch.GetAndResetLastErr())
	if message == nil {
		return
	}
	defer C.free(message)
	line, _, _ := strings.Cut(C.GoString((*C.char)(message)), "\n")
	panic(failure(line))
}
