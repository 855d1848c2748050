package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"

	"karl/calibrate"
)

// inChild performs each job in a karl with the same arguments and a low priority, so that a job can neither starve the
// questions being served nor take the service down with it. The child dies with its parent.
func inChild(args []string) calibrate.Performer {
	return func(ctx context.Context, id int64) error {
		cmd := exec.CommandContext(ctx, "/proc/self/exe", slices.Concat(args, []string{fmt.Sprint("--perform-job=", id)})...)
		cmd.Args[0], cmd.Stderr = os.Args[0], os.Stderr
		cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
		cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(syscall.SIGTERM) }, 2*time.Second
		ended := make(chan error)
		go func() {
			runtime.LockOSThread()                                              // the child inherits this thread's priority, and the thread ends with the goroutine
			_ = syscall.Setpriority(syscall.PRIO_PROCESS, syscall.Gettid(), 10) // refused only where it is lower already
			why, err := cmd.Output()
			if err != nil {
				err = errors.New(cmp.Or(string(why), "its process ended: "+err.Error()))
			}
			ended <- err
		}()
		return <-ended
	}
}

// performJob is the child's side. It tells its parent of a failure through out.
func (f databaseFlags) performJob(ctx context.Context, out io.Writer) error {
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0) // where allowed, it is the first to go when memory runs out
	db, err := f.require(ctx)
	if err == nil {
		defer db.close()
		err = db.admin.Perform(ctx, f.PerformJob)
	}
	if err != nil {
		fmt.Fprint(out, err)
		return exitCode(exitFailure)
	}
	return nil
}
