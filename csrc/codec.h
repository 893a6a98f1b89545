// The Codec type: the compiled base of URLEncoder.
#ifndef URLCODEC_CODEC_H
#define URLCODEC_CODEC_H

#include "value.h"

typedef struct {
    PyObject_HEAD
    Config config;      // its kernel is NULL until it is configured
    const State *state; // kept alive by the type, which holds the module
    PyObject *settings; // owns the strings that `config` points to
    bool direct;        // configured, and of a class that overrides nothing
} Codec;

// The configuration of `object`, or NULL with an exception.
const Config *config_of(const State *state, PyObject *object);

// codec.encode(value) and codec.decode(value).
PyObject *codec_encode(PyObject *codec, FASTCALL_PARAMETERS);
PyObject *codec_decode(PyObject *codec, FASTCALL_PARAMETERS);

#endif
