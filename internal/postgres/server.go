package postgres

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// A private server's folder holds:
const (
	clusterFolder = "cluster"      // the data, and the socket
	logFile       = "postgres.log" // the output of the last start
	turnLock      = "turn.lock"    // held by the process that starts or stops the server
	usersLock     = "users.lock"   // shared by the processes that use it
	aliveLock     = "alive.lock"   // inherited by all of Postgres's processes, so free only when none is left
)

const pollEvery = 10 * time.Millisecond

// Server is a use of the private Postgres in a folder. It listens only on a socket, which only the folder's owner can
// reach. Processes share it: the first starts it, any starts it again when it dies, and the last to leave stops it.
type Server struct {
	dir     string
	folder  *os.File // gives the socket a short and plain path, whatever dir is
	users   *flock.Flock
	stop    context.CancelFunc
	stopped chan struct{}
}

// Join registers a use of the server in dir. It does not start it: Start does.
func Join(ctx context.Context, dir string) (*Server, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(dir), 0o755), os.MkdirAll(dir, 0o700), os.Chmod(dir, 0o700)); err != nil {
		return nil, fmt.Errorf("cannot make the folder for Postgres: %w", err)
	}
	s := &Server{dir: dir, users: flock.New(filepath.Join(dir, usersLock))}
	if s.folder, err = os.Open(dir); err != nil {
		return nil, err
	}
	if _, err := s.users.TryRLockContext(ctx, pollEvery); err != nil {
		return nil, errors.Join(err, s.folder.Close())
	}
	return s, nil
}

// URL is the connection string of the server's database. It holds in this process only, and until Close.
func (s *Server) URL() string {
	return fmt.Sprintf("host=%s port=%d user=%s dbname=postgres sslmode=disable", s.socketFolder(), port, superuser)
}

func (s *Server) socketFolder() string {
	return fmt.Sprintf("/proc/self/fd/%d/%s", s.folder.Fd(), clusterFolder)
}

func (s *Server) path(name string) string { return filepath.Join(s.dir, name) }

// Start returns once the server takes connections, or has failed to start. Either way it goes on trying to keep the
// server running until Close. Call it once.
func (s *Server) Start(ctx context.Context, log *slog.Logger) error {
	err := s.inTurn(ctx, s.ensure)
	ctx, s.stop = context.WithCancel(context.WithoutCancel(ctx))
	s.stopped = make(chan struct{})
	go s.watch(ctx, log, err)
	return err
}

func (s *Server) watch(ctx context.Context, log *slog.Logger, failure error) {
	defer close(s.stopped)
	for {
		pause := time.Second
		if failure != nil {
			pause = 10 * time.Second
		}
		if !Pause(ctx, pause) {
			return
		}
		if s.alive() {
			continue
		}
		if failure == nil {
			log.Warn("the private Postgres has stopped; starting it again")
		}
		err := s.inTurn(ctx, s.ensure)
		if err != nil && failure == nil && ctx.Err() == nil {
			log.Error("the private Postgres does not start", "error", err)
		}
		failure = err
	}
}

// Close ends this use of the server, and stops the server if it was the last. Close the pools first.
func (s *Server) Close() error {
	if s.stop != nil {
		s.stop()
		<-s.stopped
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	defer s.folder.Close()
	defer s.users.Close()
	return s.inTurn(ctx, func(ctx context.Context) error {
		if err := s.users.Unlock(); err != nil {
			return err
		}
		if last, err := s.users.TryLock(); !last {
			return err
		}
		return s.shutDown(ctx)
	})
}

func (s *Server) inTurn(ctx context.Context, do func(context.Context) error) error {
	turn := flock.New(s.path(turnLock))
	defer turn.Close()
	if _, err := turn.TryLockContext(ctx, pollEvery); err != nil {
		return err
	}
	return do(ctx)
}

// alive reports whether any of Postgres's processes is left.
func (s *Server) alive() bool {
	probe := flock.New(s.path(aliveLock))
	defer probe.Close()
	free, err := probe.TryRLock()
	return err == nil && !free
}
