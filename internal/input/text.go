// Package input reads files as people save them: in any Unicode encoding,
// compressed or not, as YAML or JSON.
package input

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// MaxFileBytes limits a config or a manifest file, after decompression.
const MaxFileBytes = 128 << 20

const byteOrderMark = "\ufeff"

// Error is a fault in one file.
type Error struct {
	File string
	// Line is 0 if the fault is not on one line.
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

func fileError(path string, err error) *Error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return &Error{File: path, Err: err}
}

// stream calls use with the file's content as UTF-8.
func stream(path string, stdin io.Reader, use func(io.Reader) error) error {
	source := stdin
	if path != Stdin {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		source = file
	}
	reader := bufio.NewReader(source)
	if head, _ := reader.Peek(2); string(head) == "\x1f\x8b" {
		unzipped, err := gzip.NewReader(reader)
		if err != nil {
			return err
		}
		reader = bufio.NewReader(unzipped)
	}
	head, err := reader.Peek(4)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if wide := wideEncoding(head); wide != nil {
		return use(wide.NewDecoder().Reader(reader))
	}
	if bytes.HasPrefix(head, []byte(byteOrderMark)) {
		_, _ = reader.Discard(len(byteOrderMark))
	}
	return use(reader)
}

// wideEncoding goes by the byte-order mark, or else by where the zeros of ASCII fall.
func wideEncoding(head []byte) encoding.Encoding {
	starts := func(prefix string) bool { return bytes.HasPrefix(head, []byte(prefix)) }
	switch {
	case starts("\xff\xfe\x00\x00"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case starts("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.BigEndian, utf32.UseBOM)
	case starts("\xff\xfe"), len(head) == 4 && head[0] != 0 && head[1] == 0 && head[3] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case starts("\xfe\xff"), len(head) == 4 && head[0] == 0 && head[1] != 0 && head[2] == 0:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return nil
}

// readText returns a whole file as UTF-8.
func readText(path string, stdin io.Reader) ([]byte, *Error) {
	tooLarge := fmt.Errorf("is above the limit of %d MiB; split it", MaxFileBytes>>20)
	if info, err := os.Stat(path); path != Stdin && err == nil && info.Size() > MaxFileBytes {
		return nil, fileError(path, tooLarge)
	}
	var text []byte
	if err := stream(path, stdin, func(r io.Reader) (err error) {
		if text, err = io.ReadAll(io.LimitReader(r, MaxFileBytes+1)); len(text) > MaxFileBytes {
			return tooLarge
		}
		return err
	}); err != nil {
		return nil, fileError(path, err)
	}
	if !bytes.Contains(text, []byte("\n")) {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	// Joining files with cat leaves their marks in the middle.
	return bytes.ReplaceAll(text, []byte("\n"+byteOrderMark), []byte("\n")), nil
}

// Line is one line of a log.
type Line struct {
	Number int
	// Text is valid until the next line is read. It is empty if the line is TooLong.
	Text    []byte
	TooLong bool
}

// EachLine visits the lines that are not blank, holding only one in memory.
// What could be read of a broken file is visited before the error is returned.
func EachLine(path string, stdin io.Reader, maxBytes int, visit func(Line)) error {
	err := stream(path, stdin, func(r io.Reader) error {
		reader := bufio.NewReaderSize(r, 64<<10)
		var text []byte
		for number := 1; ; number++ {
			var part []byte
			text = text[:0]
			err := bufio.ErrBufferFull
			for errors.Is(err, bufio.ErrBufferFull) {
				if part, err = reader.ReadSlice('\n'); len(text) <= maxBytes {
					text = append(text, part...)
				}
			}
			if len(text) > maxBytes {
				visit(Line{Number: number, TooLong: true})
			} else if trimmed := bytes.TrimSpace(bytes.TrimPrefix(text, []byte(byteOrderMark))); len(trimmed) > 0 {
				visit(Line{Number: number, Text: trimmed})
			}
			if err != nil {
				return err
			}
		}
	})
	if errors.Is(err, io.EOF) {
		return nil
	}
	return fileError(path, err)
}
