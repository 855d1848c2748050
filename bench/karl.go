package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"karl/internal/karltest"
)

// command returns a command that has a data folder of its own and none of the user's other KARL_ settings.
func (b *bench) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = append(karltest.Environ(), "KARL_DATA_DIR="+filepath.Join(b.Work, "data"), "KARL_DEVICE=cpu")
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	return cmd
}

// usage is what a command took and printed.
type usage struct {
	wall, cpu time.Duration
	peakGB    float64
	output    string
}

func (u usage) String() string {
	return fmt.Sprintf("%s, %s of CPU, %.2f GB at most", short(u.wall), short(u.cpu), u.peakGB)
}

// karl runs one of karl's commands to its end.
func (b *bench) karl(ctx context.Context, args ...string) (usage, error) {
	cmd := b.command(ctx, b.Karl, args...)
	var output, log strings.Builder
	cmd.Stdout, cmd.Stderr = &output, &log
	wall, err := timeOf(cmd.Run)
	if err != nil {
		return usage{}, fmt.Errorf("%s: %w\n%s", cmd, err, &log)
	}
	state := cmd.ProcessState
	return usage{wall, state.UserTime() + state.SystemTime(), gigabytes(state.SysUsage().(*syscall.Rusage).Maxrss), output.String()}, nil
}

func gigabytes(kibibytes int64) float64 { return float64(kibibytes) * 1024 / 1e9 }

// server is a running karl serve.
type server struct {
	*karltest.Server
	pid   int
	ready time.Duration // from its start until /readyz answered
}

// start runs a command that ends in karl serve.
func start(cmd *exec.Cmd) (s server, err error) {
	began := time.Now()
	if s.Server, err = karltest.Start(cmd, func(string) {}); err != nil {
		return s, err
	}
	if _, err = bodyOf(client.Get(s.URL + "readyz")); err != nil {
		s.stop()
	}
	s.pid, s.ready = cmd.Process.Pid, time.Since(began)
	return s, err
}

func (s server) stop() { _ = s.Stop(syscall.SIGTERM) } // make ends by the signal

// warmUp has questions that are in no timed set.
var warmUp = []string{"Which rivers flow through Hungary?", "How many people live in Lisbon?", "Is Oslo the capital of Norway?"}

// serving starts karl serve, warms it up, uses it and stops it.
func (b *bench) serving(ctx context.Context, flags []string, use func(server) error) error {
	s, err := start(b.command(ctx, b.Karl, append([]string{"serve"}, flags...)...))
	if err != nil {
		return err
	}
	defer s.stop()
	if _, err := timeEach(warmUp, s.ask); err != nil {
		return err
	}
	return use(s)
}

func (s server) ask(question string) error {
	body, _ := json.Marshal(map[string]string{"question": question})
	_, err := bodyOf(client.Post(s.URL+"api/v1/ask", "application/json", bytes.NewReader(body)))
	return err
}

// residentGB is the server's resident memory, with the pages of the index and the libraries that it has mapped.
func (s server) residentGB() (float64, error) {
	statm, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", s.pid))
	if err != nil {
		return 0, err
	}
	var size, pages int64
	_, err = fmt.Sscan(string(statm), &size, &pages)
	return gigabytes(pages * int64(os.Getpagesize()) / 1024), err
}

// client keeps its connections open, to karl and to the peers alike.
var client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients, DisableCompression: true}, Timeout: time.Minute}

// bodyOf reads a successful reply.
func bodyOf(reply *http.Response, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	if reply.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s: %.300s", reply.Request.URL.Path, reply.Status, body)
	}
	return body, err
}
