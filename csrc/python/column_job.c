// The ColumnJob type: the core's job on an Arrow column, and the threads that work on it.
#include "column_result.h"
#include "host.h"

#include "../core/arrow/job.h"
#include "../core/threads.h"

// Below this, waiting to get the GIL back would cost more than the work.
enum { GIL_FREE_SIZE = 64 << 10 };

typedef struct {
    PyObject_HEAD
    CallObject *call;
    Job job;
} ColumnJob;

// A producer's callback may run Python code, which must not see an exception of ours.
#define WITH_NO_ERROR_PENDING(statement)                                                           \
    do {                                                                                           \
        PyObject *error_type, *error, *traceback;                                                  \
        PyErr_Fetch(&error_type, &error, &traceback);                                              \
        statement;                                                                                 \
        PyErr_Restore(error_type, error, traceback);                                               \
    } while (0)

static bool refuse_type(const ArrowSchema *schema) {
    const char *format = schema->dictionary ? schema->dictionary->format : schema->format;
    if (strcmp(format, "+s") == 0) return type_error("expected one column, not a table or struct");
    return PyErr_Format(PyExc_TypeError,
                        "expected a column of strings or bytes, not Arrow type '%s'", format);
}

// `labels` is a tuple of the names of the result's fields, as UTF-8.
static bool start(ColumnJob *self, const ArrowSchema *schema, PyObject *labels) {
    ColumnType type;
    if (!read_column_type(schema, &type)) return refuse_type(schema);
    if (!job_start(&self->job, self->call->calls[type.is_text], type)) return PyErr_NoMemory();
    Column *result = self->job.result;
    const size_t label_count = result->shape == SHAPE_PLAIN ? 0 : result->field_count;
    if (!result->field_count || (size_t)PyTuple_GET_SIZE(labels) != label_count)
        return type_error("the labels do not fit the plan");
    if (!column_add_name(result, schema->name ? schema->name : "")) return PyErr_NoMemory();
    for (size_t i = 0; i < label_count; i++) {
        const char *label = PyBytes_AsString(PyTuple_GET_ITEM(labels, (Py_ssize_t)i));
        if (!label) return false;
        if (!column_add_name(result, label)) return PyErr_NoMemory();
    }
    return true;
}

static bool add(ColumnJob *self, ArrowArray *array) {
    Fault fault;
    if (job_add(&self->job, array, &fault)) return true;
    fault.row = self->job.row_count;
    return raise_fault(self->call, &fault, true);
}

static bool already_released(void) {
    return PyErr_Format(PyExc_ValueError, "the Arrow data has already been consumed");
}

static bool stream_failed(ArrowArrayStream *stream, int code) {
    const char *message = stream->get_last_error(stream);
    return PyErr_Format(code == ENOMEM ? PyExc_MemoryError : PyExc_OSError,
                        "the Arrow stream failed with error %d: %s", code, message ? message : "");
}

static bool read_stream(ColumnJob *self, PyObject *capsule, PyObject *labels) {
    ArrowArrayStream *stream = PyCapsule_GetPointer(capsule, "arrow_array_stream");
    if (!stream) return false;
    if (!stream->release) return already_released();
    ArrowSchema schema;
    int code;
    // A producer may wait on threads of its own that need the GIL.
    Py_BEGIN_ALLOW_THREADS
    code = stream->get_schema(stream, &schema);
    Py_END_ALLOW_THREADS
    if (code) return stream_failed(stream, code);
    bool good = start(self, &schema, labels);
    WITH_NO_ERROR_PENDING(schema.release(&schema));
    while (good) {
        ArrowArray array;
        Py_BEGIN_ALLOW_THREADS
        code = stream->get_next(stream, &array);
        Py_END_ALLOW_THREADS
        if (code) return stream_failed(stream, code);
        if (!array.release) return true;
        good = add(self, &array) && PyErr_CheckSignals() == 0;
        if (array.release) WITH_NO_ERROR_PENDING(array.release(&array));
    }
    return false;
}

static bool read_array(ColumnJob *self, PyObject *capsules, PyObject *labels) {
    PyObject *schema_capsule, *array_capsule;
    if (!PyArg_ParseTuple(capsules, "OO", &schema_capsule, &array_capsule)) return false;
    const ArrowSchema *schema = PyCapsule_GetPointer(schema_capsule, "arrow_schema");
    ArrowArray *array = schema ? PyCapsule_GetPointer(array_capsule, "arrow_array") : NULL;
    if (!array) return false;
    if (!schema->release || !array->release) return already_released();
    return start(self, schema, labels) && add(self, array);
}

static PyObject *job_new(PyTypeObject *type, PyObject *args, PyObject *kwargs) {
    static char *keywords[] = {"call", "labels", "source", NULL};
    const State *state = PyType_GetModuleState(type);
    PyObject *call, *labels, *source;
    if (!PyArg_ParseTupleAndKeywords(args, kwargs, "$O!O!O", keywords, state->held[HELD_call_type],
                                     &call, &PyTuple_Type, &labels, &source))
        return NULL;
    ColumnJob *self = (ColumnJob *)type->tp_alloc(type, 0);
    if (!self) return NULL;
    self->call = (CallObject *)Py_NewRef(call);
    const bool read = PyTuple_Check(source) ? read_array(self, source, labels)
                                            : read_stream(self, source, labels);
    if (!read) Py_CLEAR(self);
    return (PyObject *)self;
}

static void job_dealloc(PyObject *object) {
    ColumnJob *self = (ColumnJob *)object;
    PyTypeObject *type = Py_TYPE(object);
    WITH_NO_ERROR_PENDING(job_free(&self->job));
    Py_DECREF(self->call);
    type->tp_free(object);
    Py_DECREF(type);
}

static PyObject *column_size(PyObject *self, PyObject *Py_UNUSED(unused)) {
    return PyLong_FromUnsignedLongLong(((ColumnJob *)self)->job.size);
}

// What one thread does. The first is the calling thread's.
typedef struct {
    Job *job;
    PythonHost host;
    Thread *thread;
    bool has_failed;
    Fault fault;
} Share;

static void work(Share *share) {
    const bool done = job_work(share->job, &share->host.host, &share->fault);
    share->has_failed = !done && share->fault.kind != FAULT_STOPPED;
}

static void help_out(void *share) {
    work(share);
    host_end_helper(&((Share *)share)->host);
}

// Fewer threads do the same work if some cannot start.
static void work_on_threads(ColumnJob *self, Share *shares, size_t count) {
    const bool all_in_python = self->call->plan.values.route == ROUTE_OVERRIDE;
    const bool lets_go = count > 1 || (!all_in_python && self->job.size >= GIL_FREE_SIZE);
    for (size_t i = 0; i < count; i++)
        shares[i] = (Share){.job = &self->job, .host = host_for_helper()};
    host_start(&shares->host, lets_go, true);
    for (size_t i = 1; i < count; i++) shares[i].thread = thread_start(help_out, &shares[i]);
    work(shares);
    host_leave_python(&shares->host);
    for (size_t i = 1; i < count; i++)
        if (shares[i].thread) thread_join(shares[i].thread);
    host_enter_python(&shares->host);
}

// Raises the first share's fault, if any has one.
static bool settle(const CallObject *call, Share *shares, size_t count) {
    Share *failed = NULL;
    for (size_t i = 0; i < count; i++) {
        if (shares[i].has_failed && !failed)
            failed = &shares[i];
        else
            host_finish(&shares[i].host, NULL);
    }
    if (!failed) return true;
    host_finish(&failed->host, &failed->fault);
    return raise_fault(call, &failed->fault, true);
}

static PyObject *run(PyObject *object, PyObject *thread_count) {
    ColumnJob *self = (ColumnJob *)object;
    const size_t count = larger(PyLong_AsSize_t(thread_count), 1);
    if (PyErr_Occurred()) return NULL;
    Share *shares = PyMem_Calloc(count, sizeof *shares);
    if (!shares) return PyErr_NoMemory();
    work_on_threads(self, shares, count);
    const bool is_good = settle(self->call, shares, count);
    PyMem_Free(shares);
    if (!is_good) return NULL;
    if (!job_is_done(&self->job)) return PyErr_Format(PyExc_RuntimeError, "the job is not done");
    Column *column = self->job.result;
    if (!column_finish(column)) return PyErr_NoMemory();
    self->job.result = NULL;
    return new_column_result(self->call->state, column);
}

int add_column_job(PyObject *module) {
    static PyMethodDef methods[] = {
        {"size", column_size, METH_NOARGS, NULL},
        {"run", run, METH_O, NULL},
        {NULL, NULL, 0, NULL},
    };
    static PyType_Slot slots[] = {
        {Py_tp_new, (void *)job_new},
        {Py_tp_dealloc, (void *)job_dealloc},
        {Py_tp_methods, methods},
        {0, NULL},
    };
    static PyType_Spec spec = {"urlcodec._native.ColumnJob", sizeof(ColumnJob), 0,
                               Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE, slots};
    return add_type(module, &spec, NULL);
}
