package review

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// Small reviews have a lane of their own, so that large ones cannot keep them waiting.
	smallBytes     = 64 << 10
	smallLaneBytes = 32 << 20
	// bodyBytes bounds the large bodies that are held, and decodedBytes what they are decoded into.
	bodyBytes    = 2 * MaxBytes
	decodedBytes = 48 << 20
	// maxDecodedBytes is for a review that is decoded alone. One at etcd's limit for an object stays below it.
	maxDecodedBytes = 192 << 20
	// maxWait leaves time to answer within a webhook's timeout.
	maxWait = 1500 * time.Millisecond
)

var (
	errBusy     = Busy.Because(errors.New("too many bytes of reviews are in progress"))
	errTooLarge = TooLarge.Because(fmt.Errorf("the review is above %d MiB, or would take more than %d MiB to decode", MaxBytes>>20, maxDecodedBytes>>20))
)

// Budget bounds the memory of the reviews in progress. All handlers of a server share one.
type Budget struct {
	small, bodies, decoded *semaphore.Weighted
}

// NewBudget returns one that is not drawn on.
func NewBudget() *Budget {
	return &Budget{semaphore.NewWeighted(smallLaneBytes), semaphore.NewWeighted(bodyBytes), semaphore.NewWeighted(decodedBytes)}
}

// Read returns a request's body once there is room to decode it. Call release when done with both, also after an error.
func (b *Budget) Read(w http.ResponseWriter, r *http.Request) (body []byte, release func(), err error) {
	ctx, cancel := context.WithTimeout(r.Context(), maxWait)
	defer cancel()
	var held []func()
	release = func() {
		for _, giveBack := range held {
			giveBack()
		}
	}
	take := func(lane *semaphore.Weighted, size int64) error {
		if lane.Acquire(ctx, size) != nil {
			return errBusy
		}
		held = append(held, func() { lane.Release(size) })
		return nil
	}

	size := r.ContentLength
	switch {
	case size > MaxBytes:
		return nil, release, errTooLarge
	case size < 0:
		err = take(b.bodies, MaxBytes)
	case size > smallBytes:
		err = take(b.bodies, size)
	}
	if err != nil {
		return nil, release, err
	}
	buffer := bytes.NewBuffer(make([]byte, 0, max(size, 0)+bytes.MinRead))
	if _, err := buffer.ReadFrom(http.MaxBytesReader(w, r.Body, MaxBytes)); err != nil {
		if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
			err = errTooLarge
		}
		return nil, release, err
	}
	switch need := decodedSize(buffer.Bytes()); {
	case need > maxDecodedBytes:
		err = errTooLarge
	case buffer.Len() <= smallBytes:
		err = take(b.small, need)
	default:
		err = take(b.decoded, min(need, decodedBytes))
	}
	return buffer.Bytes(), release, err
}

// decodedSize estimates what JSON takes as maps and lists, which can be fifty times its length.
func decodedSize(body []byte) int64 {
	const mapBytes, emptyMapBytes, valueBytes = 330, 50, 40
	size := int64(len(body))
	inString := false
	for i := 0; i < len(body); i++ {
		switch c := body[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '{' && i+1 < len(body) && body[i+1] == '}':
			size += emptyMapBytes
		case c == '{':
			size += mapBytes
		case c == ',' || c == '[':
			size += valueBytes
		}
	}
	return size
}
