package postgres

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
)

// ErrNotInstalled is wrapped by the error for a machine that lacks the Postgres that a private server needs.
var ErrNotInstalled = errors.New("the programs of Postgres were not found")

// places returns the folders that may hold Postgres's programs, the preferred first.
func places() (folders []string) {
	add := func(parent, pattern string) {
		entries, _ := os.ReadDir(parent) // most places do not exist
		for _, entry := range slices.Backward(entries) {
			if matches, _ := filepath.Match(pattern, entry.Name()); matches {
				folders = append(folders, filepath.Join(parent, entry.Name(), "bin"))
			}
		}
	}
	if self, err := os.Executable(); err == nil {
		add(filepath.Dir(self), "postgres")
		add(filepath.Dir(filepath.Dir(self)), "postgres")
	}
	if cache, err := os.UserCacheDir(); err == nil {
		add(filepath.Join(cache, "karl"), "postgresql-[0-9][0-9]")
	}
	if path, err := exec.LookPath("initdb"); err == nil {
		folders = append(folders, filepath.Dir(path))
	}
	add("/usr/lib/postgresql", "*")
	return folders
}

var majorVersion = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

// findPrograms returns the folder with the programs of a major version, or of any if that is empty.
func findPrograms(ctx context.Context, major string) (string, error) {
	for _, folder := range places() {
		version, _ := exec.CommandContext(ctx, filepath.Join(folder, "postgres"), "--version").Output() // one that fails prints none
		if found := majorVersion.FindSubmatch(version); found != nil && (major == "" || major == string(found[1])) {
			return folder, nil
		}
	}
	if err := ctx.Err(); err != nil {
		return "", err
	}
	if major != "" {
		return "", fmt.Errorf("%w: the data folder's database needs Postgres %[2]s, which `make postgres POSTGRES_VERSION=%[2]s` installs",
			ErrNotInstalled, major)
	}
	return "", fmt.Errorf("%w: run `make postgres`, put initdb on PATH, or pass --database-url", ErrNotInstalled)
}
