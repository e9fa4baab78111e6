package cache

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/gob"
	"slices"
	"sync"
)

func cipherFor(key [sha256.Size]byte) cipher.AEAD {
	block, _ := aes.NewCipher(key[:])              // it takes any key of this size
	seal, _ := cipher.NewGCMWithRandomNonce(block) // and this any block of AES
	return seal
}

// Sealer encrypts many values of one type, each with a key of its own. It is safe for concurrent use.
//
// To describe a type costs gob more than a value does, so each encoder and decoder is first given one example.
type Sealer[T any] struct {
	example            *T
	types              []byte // the example, encoded
	digest             [sha256.Size]byte
	encoders, decoders sync.Pool
}

type encoder struct {
	*gob.Encoder
	output bytes.Buffer
}

type decoder struct {
	*gob.Decoder
	input bytes.Reader
}

// NewSealer takes an example that holds every type which a value may have in an interface.
func NewSealer[T any](example *T) *Sealer[T] {
	MustBePlain(example)
	types := Encode(example)
	return &Sealer[T]{example: example, types: types, digest: sha256.Sum256(types)}
}

// cipher depends on the example's encoding too, since another process may number the types otherwise.
func (s *Sealer[T]) cipher(key []byte) cipher.AEAD {
	return cipherFor(sha256.Sum256(slices.Concat(s.digest[:], key)))
}

// Seal gives nil for a value that cannot be stored.
func (s *Sealer[T]) Seal(value *T, key []byte) []byte {
	e, isReady := s.encoders.Get().(*encoder)
	if !isReady {
		e = &encoder{}
		if e.Encoder = gob.NewEncoder(&e.output); e.Encode(s.example) != nil {
			return nil
		}
	}
	if e.output.Reset(); e.Encode(value) != nil {
		return nil
	}
	defer s.encoders.Put(e)
	return s.cipher(key).Seal(nil, nil, e.output.Bytes(), nil)
}

// Open gives nil for anything but what Seal gave for the same key.
func (s *Sealer[T]) Open(sealed, key []byte) *T {
	plain, err := s.cipher(key).Open(nil, nil, sealed, nil)
	if err != nil {
		return nil
	}
	d, isReady := s.decoders.Get().(*decoder)
	if !isReady {
		d = &decoder{}
		d.input.Reset(s.types)
		if d.Decoder = gob.NewDecoder(&d.input); d.Decode(new(T)) != nil {
			return nil
		}
	}
	value := new(T)
	if d.input.Reset(plain); d.Decode(value) != nil {
		return nil
	}
	s.decoders.Put(d)
	return value
}
