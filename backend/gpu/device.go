package gpu

import (
	"errors"
	"fmt"
	"sync"

	"example.com/ordo/backend"
)

// A Device is a GPU: a driver, with the programs and the memory that Ordo holds on it. The Open function
// of each driver returns one. It is safe for concurrent use.
type Device struct {
	driver   Driver
	caps     Capabilities
	pool     pool
	programs sync.Map // from variant to func() (Program, error)

	waiting sync.Mutex // makes a failure known before any later wait can succeed
	failure error
}

// NewDevice returns the device of a driver, which nothing else may use.
func NewDevice(driver Driver) *Device {
	d := &Device{driver: driver, caps: driver.Capabilities()}
	d.pool.init(driver, d.caps.MemoryBytes)
	return d
}

// String returns the device's name.
func (d *Device) String() string { return d.caps.Name }

// Driver returns the device's driver.
func (d *Device) Driver() Driver { return d.driver }

// Capabilities describes the device.
func (d *Device) Capabilities() Capabilities { return d.caps }

// Synchronize waits until the device has done all the work queued on it.
func (d *Device) Synchronize() error { return d.wait(d.driver.Synchronize) }

// Upload copies src to a region of its size, after the work already queued.
func (d *Device) Upload(dst Region, src []byte) error {
	if len(src) == 0 {
		return nil
	}
	return driverError(d.driver.Upload(dst, src))
}

// Download copies a region to dst, which is of its size, once the work queued on it is done.
func (d *Device) Download(dst []byte, src Region) error {
	if len(dst) == 0 {
		return nil
	}
	return d.wait(func() error { return d.driver.Download(dst, src) })
}

// wait calls a function that waits for the queue. If queued work has failed, there is no telling which
// arrays hold garbage, so that error is the answer from then on.
func (d *Device) wait(f func() error) error {
	d.waiting.Lock()
	defer d.waiting.Unlock()
	if d.failure != nil {
		return fmt.Errorf("%v has failed: %w", d, d.failure)
	}
	err := driverError(f())
	if !errors.Is(err, backend.ErrMemory) {
		d.failure = err
	}
	return err
}

// driverError makes a driver's error wrap ErrMemory or ErrDevice. Any other would be blamed on the data,
// and stay with the array for good.
func driverError(err error) error {
	if err == nil || errors.Is(err, backend.ErrMemory) || errors.Is(err, backend.ErrDevice) {
		return err
	}
	return fmt.Errorf("%w: %w", backend.ErrDevice, err)
}

// ownModes is the most modes that a call may have, other than those of a formula.
const ownModes = 8

// A variant is everything that a program's source depends on.
type variant struct {
	kernel     Kernel
	paramBytes int
	modes      [maxModes]int32
}

// program compiles a variant once. A failure is not remembered, since its cause may pass.
func (d *Device) program(v variant) (Program, error) {
	compile, ok := d.programs.Load(v)
	if !ok {
		compile, _ = d.programs.LoadOrStore(v, sync.OnceValues(func() (Program, error) {
			return d.driver.Compile(v.source(d.caps))
		}))
	}
	p, err := compile.(func() (Program, error))()
	if err != nil {
		d.programs.Delete(v)
	}
	return p, driverError(err)
}
