package postgres

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"
)

const (
	superuser = "karl"
	port      = 5432 // only a part of the socket's name
	socket    = ".s.PGSQL.5432"
	startTime = 2 * time.Minute // recovery included
)

// settings keep the server off the network, and questions out of its log. The socket is in its working folder.
var settings = []string{
	"--listen_addresses=", "--unix_socket_directories=.", fmt.Sprint("--port=", port), "--log_min_error_statement=panic",
	"--log_error_verbosity=terse", "--log_checkpoints=off", "--jit=off", "--dynamic_shared_memory_type=mmap",
}

// ensure starts the server unless it runs, and waits until it takes connections.
func (s *Server) ensure(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTime)
	defer cancel()
	for launched := false; ; {
		connection, err := pgconn.Connect(ctx, s.URL())
		switch {
		case err == nil:
			return connection.Close(ctx)
		case ctx.Err() != nil:
			return fmt.Errorf("no reply from Postgres; see %s: %w", s.path(logFile), ctx.Err())
		case s.alive(): // it is starting, or what is left of a killed one is ending
			time.Sleep(pollEvery)
		case launched:
			return fmt.Errorf("the database in %s does not start: %s", s.path(clusterFolder), s.output())
		default:
			if err := s.launch(ctx); err != nil {
				return err
			}
			launched = true
		}
	}
}

// launch starts the server, with the programs of the major version that made its cluster.
func (s *Server) launch(ctx context.Context) error {
	cluster := s.path(clusterFolder)
	if _, err := os.Stat(cluster); errors.Is(err, os.ErrNotExist) {
		if err := s.create(ctx); err != nil {
			return err
		}
	}
	major, err := os.ReadFile(filepath.Join(cluster, "PG_VERSION"))
	if err != nil {
		return fmt.Errorf("the database in %s is damaged: %w", cluster, err)
	}
	programs, err := findPrograms(ctx, strings.TrimSpace(string(major)))
	if err != nil {
		return err
	}
	// No process of the last server is left, though its id may be another's by now, which would keep Postgres from starting.
	err = errors.Join(os.RemoveAll(filepath.Join(cluster, "postmaster.pid")), os.RemoveAll(filepath.Join(cluster, socket+".lock")), handOver(cluster))
	if err != nil {
		return err
	}
	cmd := exec.Command(filepath.Join(programs, "postgres"), append([]string{"-D", cluster}, settings...)...)
	if err := s.spawn(cmd); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // watch notices its end
	return nil
}

// create makes a cluster under another name first, so that one that is cut short is never used.
func (s *Server) create(ctx context.Context) error {
	programs, err := findPrograms(ctx, "")
	if err != nil {
		return err
	}
	draft := s.path(clusterFolder + ".new")
	if err := errors.Join(os.RemoveAll(draft), os.Mkdir(draft, 0o700), handOver(draft)); err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, filepath.Join(programs, "initdb"), "--pgdata", draft, "--username", superuser, "--auth=trust",
		"--encoding=UTF8", "--no-locale", "--no-sync")
	if err := s.spawn(cmd); err != nil {
		return err
	}
	if err := cmd.Wait(); err != nil {
		return fmt.Errorf("cannot make a database in %s: %w: %s", s.dir, err, s.output())
	}
	if err := syncAll(draft); err != nil {
		return err
	}
	return cmp.Or(os.Rename(draft, s.path(clusterFolder)), s.folder.Sync())
}

// syncAll flushes a folder's files side by side. initdb flushes its thousand in turn, which takes seconds on a busy disk.
func syncAll(folder string) error {
	var group errgroup.Group
	group.SetLimit(64)
	err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		group.Go(func() error {
			file, err := os.Open(path)
			if err != nil {
				return err
			}
			defer file.Close()
			return file.Sync()
		})
		return err
	})
	return cmp.Or(err, group.Wait())
}

// output is what the last program wrote to the log.
func (s *Server) output() []byte {
	text, _ := os.ReadFile(s.path(logFile)) // only to explain
	return bytes.TrimSpace(text)
}

// spawn starts a program that writes to the log, and whose processes hold the lock that alive tests.
func (s *Server) spawn(cmd *exec.Cmd) error {
	lock, err := os.OpenFile(s.path(aliveLock), os.O_CREATE|os.O_RDONLY, 0o600)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := unix.Flock(int(lock.Fd()), unix.LOCK_EX); err != nil {
		return err
	}
	log, err := os.OpenFile(s.path(logFile), os.O_CREATE|os.O_WRONLY|os.O_TRUNC|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	// conda-forge's build knows its files by absolute paths, so a copy that may be moved is installed for /proc/self/fd/4.
	prefix, err := os.Open(filepath.Dir(filepath.Dir(cmd.Path)))
	if err != nil {
		return err
	}
	defer prefix.Close()
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = log, log, []*os.File{lock, prefix}
	return start(cmd)
}

// shutDown asks for a fast shutdown, and waits for it.
func (s *Server) shutDown(ctx context.Context) error {
	for asked := false; s.alive(); time.Sleep(pollEvery) {
		if err := ctx.Err(); err != nil {
			return fmt.Errorf("the private Postgres does not stop: %w", err)
		}
		if pid, err := s.PID(); err == nil && !asked {
			asked = unix.Kill(pid, unix.SIGINT) == nil
		}
	}
	return nil
}

// PID returns the id of the server's main process. It asks the socket, since the id in postmaster.pid may be from
// another container.
func (s *Server) PID() (int, error) {
	connection, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: filepath.Join(s.socketFolder(), socket)})
	if err != nil {
		return 0, err
	}
	defer connection.Close()
	file, err := connection.File()
	if err != nil {
		return 0, err
	}
	defer file.Close()
	peer, err := unix.GetsockoptUcred(int(file.Fd()), unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return 0, err
	}
	if peer.Pid == 0 {
		return 0, errors.New("the server runs in another container")
	}
	return int(peer.Pid), nil
}
