package sparqltest

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// errNotInstalled ends the error for a server whose program is neither in karl's cache nor on PATH.
var errNotInstalled = errors.New("is not installed: run scripts/install-servers.sh")

// command returns the command that runs an installed program.
func command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cache, _ := os.UserCacheDir()
	if path, err := exec.LookPath(filepath.Join(cache, "karl", "bin", name)); err == nil {
		name = path
	}
	cmd := exec.CommandContext(ctx, name, args...)
	if cmd.Err != nil {
		cmd.Err = fmt.Errorf("%s %w", name, errNotInstalled)
	}
	return cmd
}

// freeAddresses returns n loopback addresses that nothing listens on.
func freeAddresses(n int) (addresses []string, err error) {
	for range n {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		addresses = append(addresses, listener.Addr().String())
	}
	return addresses, nil
}

// start runs a server and waits until url answers. Its stop sends the server a signal and waits for it to end.
func start(cmd *exec.Cmd, url string, signal os.Signal) (stop func(), err error) {
	log, err := os.CreateTemp("", "server-*.log")
	if err != nil {
		return nil, err
	}
	defer os.Remove(log.Name())
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	cmd.Cancel = func() error { return cmd.Process.Signal(signal) }
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // it ends by a signal
		close(exited)
	}()
	stop = func() {
		_ = cmd.Cancel()
		<-exited
	}
	client := http.Client{Timeout: 5 * time.Second}
	deadline := time.After(5 * time.Minute)
	for {
		if reply, err := client.Get(url); err == nil {
			reply.Body.Close()
			if reply.StatusCode == http.StatusOK {
				return stop, nil
			}
		}
		select {
		case <-time.After(20 * time.Millisecond):
			continue
		case <-exited:
		case <-deadline:
		}
		stop()
		output, _ := os.ReadFile(log.Name())
		return nil, fmt.Errorf("%s did not start:\n%s", cmd.Path, output)
	}
}
