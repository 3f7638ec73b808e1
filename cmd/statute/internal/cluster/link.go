package cluster

import (
	"errors"
	"net/http"
	"sync"
	"time"
)

// link is the state of the connection, as of the last request.
type link struct {
	mu   sync.Mutex
	lost error
	// recovered is when it last came back.
	recovered time.Time
}

func (l *link) note(response *http.Response, err error) {
	if err == nil && response.StatusCode >= http.StatusBadGateway {
		err = errors.New(response.Status)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if err == nil && l.lost != nil {
		l.recovered = time.Now()
	}
	l.lost = err
}

// Lost returns why the last request did not reach the API server, or nil if it did.
func (c *Client) Lost() error {
	c.link.mu.Lock()
	defer c.link.mu.Unlock()
	return c.link.lost
}

// Recovered returns when the API server last came back, or the zero time if it was never away.
func (c *Client) Recovered() time.Time {
	c.link.mu.Lock()
	defer c.link.mu.Unlock()
	return c.link.recovered
}

// startup is how long an API server that has just started may refuse, or not know, what it served before.
const startup = 30 * time.Second

// IsStarting reports whether a refusal may be only for now.
func (c *Client) IsStarting() bool { return time.Since(c.Recovered()) < startup }
