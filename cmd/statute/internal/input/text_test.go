package input

import (
	"errors"
	"strings"
	"testing"
)

func TestAFaultInALastLineWithoutANewlineIsKept(t *testing.T) {
	err := EachLine(strings.NewReader("one\ntwo"), MaxFileBytes, func(number int, _ []byte) error {
		if number == 2 {
			return errTooLarge
		}
		return nil
	})
	if !errors.Is(err, errTooLarge) {
		t.Errorf("got %v", err)
	}
}
