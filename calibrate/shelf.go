package calibrate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"karl/kb"
	"karl/models"
)

// Shelf is the folder with a graph's kept indexes and models, each named by its version, and a note of what is live.
// The database has the last word; the note serves those that have no database.
type Shelf string

const (
	indexSuffix, modelSuffix = ".idx", ".safetensors"
	noteFile, noteFormat     = "live.json", 1
)

type note struct {
	Format int               `json:"format"`
	KB     string            `json:"kb"`
	Model  string            `json:"model"`
	Places map[string]string `json:"places"` // as the table has them
}

func (s Shelf) path(name string) string { return filepath.Join(string(s), name) }

func (s Shelf) note() (n note, err error) {
	text, err := os.ReadFile(s.path(noteFile))
	if errors.Is(err, os.ErrNotExist) {
		return n, nil
	} else if err != nil {
		return n, err
	}
	if json.Unmarshal(text, &n) != nil || n.Format != noteFormat {
		return note{}, fmt.Errorf("%s is damaged, or from a newer karl; karl serve writes it again", s.path(noteFile))
	}
	return n, nil
}

// LiveModel returns the version of the live model, which is empty for the shipped one.
func (s Shelf) LiveModel() (string, error) {
	n, err := s.note()
	return n.Model, err
}

// ModelPath is where the file of a kept model is.
func (s Shelf) ModelPath(version string) string { return s.path(filepath.Base(version) + modelSuffix) }

func (s Shelf) model(version string) ([]byte, error) {
	if version == "" {
		return models.KARL, nil
	}
	return os.ReadFile(s.ModelPath(version))
}

func (s Shelf) indexPath(version string) string { return s.path(version + indexSuffix) }

func (s Shelf) index(version string) (*kb.KB, error) {
	index, err := kb.Open(s.indexPath(version))
	if err == nil && index.Version() != version {
		return nil, errors.Join(fmt.Errorf("%s has been overwritten", index.Path()), index.Close())
	}
	return index, err
}

// putIndex keeps an index as a hard link, or as a copy where it is on another file system.
func (s Shelf) putIndex(index *kb.KB) error {
	from, err := filepath.EvalSymlinks(index.Path())
	if err := errors.Join(err, os.MkdirAll(string(s), 0o755)); err != nil {
		return err
	}
	path := s.indexPath(index.Version())
	if kept, err := s.index(index.Version()); err == nil {
		return kept.Close()
	}
	if os.RemoveAll(path) == nil && os.Link(from, path) == nil {
		return nil
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	target, err := renameio.NewPendingFile(path, renameio.WithTempDir(string(s)), renameio.WithPermissions(info.Mode().Perm()))
	if err != nil {
		return err
	}
	defer target.Cleanup() //nolint:errcheck // what is left only takes up room
	if _, err := io.Copy(target, source); err != nil {
		return err
	}
	return target.CloseAtomicallyReplace()
}

// stock makes the shelf agree with the database: it fetches the kept models, writes the note, and removes the files of
// versions that are no longer kept. A process that has one of those open keeps its data.
func (a *Admin) stock(ctx context.Context) error {
	return a.lock(ctx, func(l *ledger) error {
		n := note{Format: noteFormat, KB: l.live.KB, Model: l.live.Model}
		err := l.tx.QueryRow(ctx, `SELECT json_object_agg(place, kb) FROM places WHERE graph = $1`, a.Graph()).Scan(&n.Places)
		if err := errors.Join(err, os.MkdirAll(string(a.shelf), 0o755)); err != nil {
			return err
		}
		var names []string
		for _, v := range l.kept {
			names = append(names, v.KB+indexSuffix, v.Model+modelSuffix)
			if _, err := os.Stat(a.shelf.ModelPath(v.Model)); err != nil && v.Model != "" {
				if err := l.fetchModel(ctx, v.Model); err != nil {
					return err
				}
			}
		}
		text, _ := json.Marshal(n) // of strings, so it cannot fail
		if err := renameio.WriteFile(a.shelf.path(noteFile), text, 0o644); err != nil {
			return err
		}
		entries, err := os.ReadDir(string(a.shelf))
		for _, e := range entries {
			if suffix := filepath.Ext(e.Name()); (suffix == indexSuffix || suffix == modelSuffix) && !slices.Contains(names, e.Name()) {
				err = errors.Join(err, os.Remove(a.shelf.path(e.Name())))
			}
		}
		return err
	})
}

func (l *ledger) fetchModel(ctx context.Context, version string) error {
	var file []byte
	if err := l.tx.QueryRow(ctx, `SELECT file FROM models WHERE graph = $1 AND version = $2`, l.Graph(), version).Scan(&file); err != nil {
		return err
	}
	return renameio.WriteFile(l.shelf.ModelPath(version), file, 0o600)
}
