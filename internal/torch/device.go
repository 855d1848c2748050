package torch

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/sugarme/gotch/libtch"
)

// Device is where tensors live: the CPU, or the n-th CUDA card as n+1.
type Device int

// CPU is the zero Device.
const CPU Device = 0

// ParseDevice reads "cpu", "cuda", "cuda:N" or "auto", which is the first CUDA card where there is one.
func ParseDevice(name string) (Device, error) {
	name = strings.ToLower(name)
	if name == "cpu" {
		return CPU, nil
	}
	loadCUDA()
	cards := int(libtch.AtcCudaDeviceCount())
	if name == "auto" {
		return Device(min(max(cards, 0), 1)), nil
	}
	if name == "cuda" {
		name = "cuda:0"
	}
	number, isCUDA := strings.CutPrefix(name, "cuda:")
	card, err := strconv.Atoi(number)
	switch {
	case !isCUDA || err != nil || card < 0:
		return CPU, fmt.Errorf("unknown device %q: use auto, cpu, cuda or cuda:N", name)
	case cards <= 0:
		return CPU, fmt.Errorf("device %s is not there: it needs an NVIDIA card with its driver, and a karl built with DEVICE=cuda", name)
	case card >= cards:
		return CPU, fmt.Errorf("device %s is not there: this libtorch sees %d CUDA cards", name, cards)
	}
	return Device(card + 1), nil
}

func (d Device) String() string {
	if d == CPU {
		return "cpu"
	}
	return fmt.Sprintf("cuda:%d", d.code())
}

// code is the device as gotch numbers it.
func (d Device) code() int32 { return int32(d) - 1 }
