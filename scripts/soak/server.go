package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"syscall"

	"karl/internal/karltest"
)

// server is a running karl, with the client that asks it.
type server struct {
	*karltest.Server
	client      *http.Client
	shed, rated atomic.Int64
}

// start serves the sample graph with the default settings. It passes on the log's warnings and errors.
func start(ctx context.Context, binary, dataDir string) (*server, error) {
	cmd := exec.CommandContext(context.WithoutCancel(ctx), binary, "serve", "--data-dir", dataDir)
	cmd.Env = karltest.Environ()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // Ctrl-C is for the load alone
	karl, err := karltest.Start(cmd, warn)
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(karl.Startup) {
		warn(line)
	}
	return &server{Server: karl, client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: *clients}}}, nil
}

func warn(line string) {
	if !strings.Contains(line, "level=INFO") {
		fmt.Fprint(os.Stderr, line)
	}
}
