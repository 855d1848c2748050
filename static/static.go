// Package static holds the pages' style sheets, scripts and icon.
package static

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
)

// Files are served under /static/.
//
//go:embed *.css *.js *.svg
var Files embed.FS

// Version changes whenever a file does, so that a link that carries it may be cached for good.
var Version = version()

func version() string {
	hash := sha256.New()
	entries, _ := fs.ReadDir(Files, ".") // reading embedded files cannot fail
	for _, entry := range entries {
		content, _ := Files.ReadFile(entry.Name())
		hash.Write(content)
	}
	return hex.EncodeToString(hash.Sum(nil)[:6])
}
