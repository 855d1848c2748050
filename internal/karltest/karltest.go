// Package karltest runs karl serve as a process, for tests, the benchmarks and the soak.
package karltest

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
)

// Environ returns this process's environment without karl's settings, which may name the user's own graph and database.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "KARL_") })
}

// Server is a running karl serve.
type Server struct {
	URL      string // ends in a slash
	Startup  string // what it logged before it was ready
	cmd      *exec.Cmd
	logEnded chan struct{}
}

// Start runs a command that ends in karl serve, on a free port of loopback, and waits until it takes connections. Each
// later line of its log goes to follow, with its line end, until Stop returns.
func Start(cmd *exec.Cmd, follow func(line string)) (*Server, error) {
	cmd.Env = append(cmd.Environ(), "KARL_ADDR=127.0.0.1:0")
	pipe, err := cmd.StderrPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	s, log := &Server{cmd: cmd, logEnded: make(chan struct{})}, bufio.NewReader(pipe)
	for s.URL == "" {
		line, err := log.ReadString('\n')
		if url, ok := strings.CutPrefix(line, "karl is ready at "); ok {
			s.URL = strings.TrimSpace(url)
		} else if s.Startup += line; err != nil {
			_ = cmd.Wait() // the log says more
			return nil, fmt.Errorf("%s did not start, with %s:\n%s", cmd, cmd.ProcessState, s.Startup)
		}
	}
	go func() {
		defer close(s.logEnded)
		for line, _ := log.ReadString('\n'); line != ""; line, _ = log.ReadString('\n') {
			follow(line)
		}
	}()
	return s, nil
}

// Stop sends a signal, and returns an error unless the process then ends cleanly. A second call does nothing.
func (s *Server) Stop(signal syscall.Signal) error {
	if s.cmd.ProcessState != nil {
		return nil
	}
	_ = s.cmd.Process.Signal(signal) // if it has ended, Wait says how
	<-s.logEnded
	return s.cmd.Wait()
}
