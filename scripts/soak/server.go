package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
)

// server is a running karl.
type server struct {
	url         string // ends in a slash
	client      *http.Client
	process     *exec.Cmd
	logEnded    chan struct{}
	shed, rated atomic.Int64
}

// start serves the sample graph with the default settings, from a data folder inside the given one. It passes on the
// log's warnings and errors.
func start(ctx context.Context, binary, folder string) (*server, error) {
	data, err := dataFolder(folder)
	if err != nil {
		return nil, err
	}
	s := &server{
		client:   &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: *clients}},
		process:  exec.CommandContext(context.WithoutCancel(ctx), binary, "serve", "--addr", "127.0.0.1:0", "--data-dir", data),
		logEnded: make(chan struct{}),
	}
	s.process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // Ctrl-C is for the load alone
	log, err := s.process.StderrPipe()
	if err != nil {
		return nil, err
	}
	if err := s.process.Start(); err != nil {
		return nil, err
	}
	ready := make(chan string, 1)
	go s.follow(log, ready)
	select {
	case s.url = <-ready:
		return s, nil
	case <-s.logEnded:
		return nil, fmt.Errorf("karl did not start: %w", s.process.Wait())
	}
}

// dataFolder makes an empty data folder that shares the user's downloaded encoders.
func dataFolder(folder string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	encoders := filepath.Join(cache, "karl", "encoders")
	if err := os.MkdirAll(encoders, 0o755); err != nil {
		return "", err
	}
	return folder, os.Symlink(encoders, filepath.Join(folder, "encoders"))
}

func (s *server) follow(log io.Reader, ready chan<- string) {
	defer close(s.logEnded)
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if url, ok := strings.CutPrefix(lines.Text(), "karl is ready at "); ok {
			ready <- url
		} else if !strings.Contains(lines.Text(), "level=INFO") {
			fmt.Fprintln(os.Stderr, lines.Text())
		}
	}
}

// stop returns an error unless karl was running and shuts down cleanly.
func (s *server) stop() error {
	if err := s.process.Process.Signal(syscall.SIGTERM); err != nil {
		return err
	}
	<-s.logEnded
	return s.process.Wait()
}
