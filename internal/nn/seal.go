package nn

import (
	"errors"
	"fmt"

	"github.com/zeebo/xxh3"
)

const checksumEntry = "checksum"

// Seal writes the file with a checksum among its metadata.
func (f *File) Seal() []byte {
	delete(f.Meta, checksumEntry)
	f.Meta[checksumEntry] = f.checksum()
	return f.Encode()
}

// Unseal checks the checksum that Seal wrote, takes it out of the file and returns it.
func (f *File) Unseal() (string, error) {
	sum := f.Meta[checksumEntry]
	if delete(f.Meta, checksumEntry); f.checksum() != sum {
		return "", errors.New("it is damaged: its checksum does not match")
	}
	return sum, nil
}

func (f *File) checksum() string { return fmt.Sprintf("%016x", xxh3.Hash(f.Encode())) }
