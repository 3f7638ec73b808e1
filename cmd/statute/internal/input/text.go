// Package input reads manifests, configs and logs from files, folders and standard input.
package input

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// byteOrderMark is left at the start of a line by joining files with cat.
const byteOrderMark = "\ufeff"

// ErrEncoding is the problem of bytes that are not text. UTF-32, and UTF-16 without a mark, have zeros among theirs.
var ErrEncoding = errors.New("not UTF-8; save the file as UTF-8")

// IsText reports whether bytes are free of that problem.
func IsText(data []byte) bool { return utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 }

// Error is a problem in one file.
type Error struct {
	File string
	// Line is 0 if the problem is not on one line.
	Line int
	Err  error
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	}
	return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// Join makes one error of several problems, or nil of none.
func Join(problems []*Error) error {
	errs := make([]error, len(problems))
	for i, problem := range problems {
		errs[i] = problem
	}
	return errors.Join(errs...)
}

func fileError(path string, err error) *Error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if err == nil {
		return nil
	}
	return &Error{File: path, Err: err}
}

// Stream calls use with a file's content, unzipped and decoded as its byte-order mark says.
func Stream(path string, source io.Reader, use func(io.Reader) error) *Error {
	if path != Stdin {
		file, err := os.Open(path)
		if err != nil {
			return fileError(path, err)
		}
		defer func() { _ = file.Close() }()
		source = file
	}
	buffered := bufio.NewReaderSize(source, 64<<10)
	source = buffered
	if head, _ := buffered.Peek(2); string(head) == "\x1f\x8b" {
		unzipped, err := gzip.NewReader(buffered)
		if err != nil {
			return fileError(path, err)
		}
		source = unzipped
	}
	return fileError(path, use(transform.NewReader(source, unicode.BOMOverride(transform.Nop))))
}

// EachLine visits each line, with its line end, and holds only that one. A longer one than maxBytes ends the reading.
func EachLine(r io.Reader, maxBytes int, visit func(number int, line []byte) error) error {
	reader := bufio.NewReaderSize(r, 64<<10)
	var line []byte
	for number := 1; ; {
		part, err := reader.ReadSlice('\n')
		line = append(line, part...)
		if len(line) > maxBytes {
			return fmt.Errorf("line %d is above the limit of %d MiB", number, maxBytes>>20)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if len(line) > 0 {
			err = cmp.Or(visit(number, bytes.TrimPrefix(line, []byte(byteOrderMark))), err)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		line, number = line[:0], number+1
	}
}
