package postgres

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// Postgres refuses to run as root, so root runs it as nobody.
const nobody = 65534

const noSetuidFixup = 1 << 2 // SECBIT_NO_SETUID_FIXUP

// start starts one of Postgres's programs, out of reach of the terminal's signals and of the user's PG* variables.
func start(cmd *exec.Cmd) error {
	cmd.Dir, cmd.SysProcAttr = "/", &syscall.SysProcAttr{Setpgid: true}
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "PG") && !strings.HasPrefix(variable, "KARL_") {
			cmd.Env = append(cmd.Env, variable)
		}
	}
	if os.Geteuid() != 0 {
		return cmd.Start()
	}
	// Its programs and its data usually lie under root's home, which nobody cannot enter, so it keeps the one
	// capability to pass file permissions. The secure bit makes access(2), which Postgres calls, honour that.
	cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	cmd.SysProcAttr.AmbientCaps = []uintptr{unix.CAP_DAC_OVERRIDE}
	started := make(chan error)
	go func() {
		runtime.LockOSThread() // the bit belongs to the thread, which ends with this goroutine
		if err := unix.Prctl(unix.PR_SET_SECUREBITS, noSetuidFixup, 0, 0, 0); err != nil {
			started <- fmt.Errorf("root cannot hand Postgres to another user here; run karl as an ordinary user: %w", err)
			return
		}
		started <- cmd.Start()
	}()
	return <-started
}

// handOver gives a folder to the user that Postgres runs as, and to no one else, as it may not be after a copy.
func handOver(folder string) error {
	if err := os.Chmod(folder, 0o700); err != nil || os.Geteuid() != 0 {
		return err
	}
	if info, err := os.Stat(folder); err != nil || info.Sys().(*syscall.Stat_t).Uid == nobody {
		return err
	}
	return filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Lchown(path, nobody, nobody)
	})
}
