package fetch

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"strings"
)

// partial is the path of an unfinished download. A second file beside it holds the server's validator (an ETag or a
// date), which says what version of the file the bytes belong to.
type partial string

func (p partial) validatorPath() string { return string(p) + ".etag" }

func (p partial) size() int64 {
	info, err := os.Stat(string(p))
	if err != nil {
		return 0
	}
	return info.Size()
}

// validator returns the validator that the download began with, or "" when there is none.
func (p partial) validator() string {
	text, _ := os.ReadFile(p.validatorPath())
	return string(text)
}

// restart drops the bytes so far, for those of another version.
func (p partial) restart(validator string) error {
	if err := os.WriteFile(string(p), nil, 0o644); err != nil {
		return err
	}
	return os.WriteFile(p.validatorPath(), []byte(validator), 0o644)
}

func (p partial) discard() {
	_ = os.Remove(string(p))
	_ = os.Remove(p.validatorPath())
}

// check compares the bytes with a SHA-256 hash, if there is one, and discards them when they differ.
func (p partial) check(want string) error {
	if want == "" {
		return nil
	}
	f, err := os.Open(string(p))
	if err != nil {
		return err
	}
	defer f.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, f); err != nil {
		return err
	}
	if got := hex.EncodeToString(hash.Sum(nil)); !strings.EqualFold(got, want) {
		p.discard()
		return fmt.Errorf("its SHA-256 is %s and should be %s", got, want)
	}
	return nil
}

// publish moves the finished file into place.
func (p partial) publish(path string) error {
	if err := os.Rename(string(p), path); err != nil {
		return err
	}
	p.discard()
	return nil
}
