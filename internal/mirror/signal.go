package mirror

// Signal wakes one waiter, however often it was raised.
type Signal chan struct{}

// NewSignal returns a lowered signal.
func NewSignal() Signal { return make(Signal, 1) }

// Raise never blocks.
func (s Signal) Raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}
