#include "job.h"

#include <limits.h>

#include "../atomics.h"
#include "../threads.h"

enum {
    // Threads with small pieces share each huge page of the result, and wait on its fault together.
    // So pieces grow with their chunk, which still has this many.
    PIECES_WANTED = 64,
    PIECE_SIZE_MIN = 128 << 10,
    PIECE_SIZE_MAX = HUGE_PAGE_SIZE,
    ROW_COST = 16, // what a row weighs beside its bytes
    SCRATCH_SIZE_MIN = 1 << 20,
    // A thread that need not wait for its turn copies out what is still in its cache.
    CACHED_SIZE_MAX = 128 << 10,
};

typedef struct {
    size_t chunk;
    size_t first, end;  // rows of the chunk
    uint64_t chunk_row; // where the chunk starts in the column
    size_t scratch_max; // a piece that outgrows this is written out in parts
} Piece;

bool job_start(Job *job, Call call, ColumnType type) {
    const Operation operation = call.plan->operation;
    const Layout layout = type.layout == LAYOUT_NULL ? LAYOUT_OFFSETS32 : type.layout;
    job->call = call;
    job->type = type;
    if (operation == FIND_PARAMS)
        job->result = column_new(SHAPE_STRUCT, layout, type.is_text, call.names->count);
    else if (operation == FIND_PAIRS)
        job->result = column_new(SHAPE_PAIRS, layout, type.is_text, 2);
    else
        job->result = column_new(SHAPE_PLAIN, layout, type.is_text, 1);
    return job->result != NULL;
}

bool job_add(Job *job, ArrowArray *array, Fault *fault) {
    if (!fits_type(&job->type, array)) return fail(fault, FAULT_MALFORMED);
    const size_t length = (size_t)array->length;
    const uint64_t size = estimate_size(&job->type, array) + (uint64_t)length * ROW_COST;
    const size_t piece_size =
        larger(PIECE_SIZE_MIN, smaller((size_t)(size / PIECES_WANTED), PIECE_SIZE_MAX));
    const size_t step = length / (size_t)(size / piece_size + 1) + 1;
    Piece piece = {.chunk = ITEM_COUNT(ArrowArray, job->inputs),
                   .chunk_row = job->row_count,
                   .scratch_max = larger(SCRATCH_SIZE_MIN, 2 * piece_size)};
    do { // an empty chunk has a piece too, which makes its buffers
        piece.first = piece.end;
        piece.end = smaller(piece.first + step, length);
        if (!buffer_append(&job->pieces, &piece, sizeof piece)) return fail(fault, FAULT_NO_MEMORY);
    } while (piece.end < length);
    if (ITEM_COUNT(Piece, job->pieces) > LONG_MAX / 2 || !column_add_chunk(job->result) ||
        !buffer_append(&job->inputs, array, sizeof *array))
        return fail(fault, FAULT_NO_MEMORY);
    array->release = NULL;
    job->row_count += length;
    job->size += size;
    return true;
}

void job_stop(Job *job) { counter_add(&job->stopped, 1); }

bool job_is_done(Job *job) {
    return job->result && (size_t)counter_read(&job->turn) == ITEM_COUNT(Piece, job->pieces) &&
           !counter_read(&job->filling);
}

typedef struct {
    Job *job;
    Converter converter;
    Buffer places;
    long piece;
} Worker;

static bool carry_on(Worker *worker, Fault *fault) {
    Host *host = worker->converter.host;
    if (host && !host->carry_on(host)) {
        job_stop(worker->job);
        return fail(fault, FAULT_HOST_FAILED);
    }
    return !counter_read(&worker->job->stopped) || fail(fault, FAULT_STOPPED);
}

static bool wait_until(Worker *worker, long *counter, long value, Fault *fault) {
    for (unsigned attempts = 0; counter_read(counter) != value; attempts++) {
        if (!carry_on(worker, fault)) return false;
        back_off(attempts);
    }
    return true;
}

static const Cells *cells_for(const Output *output, size_t index) {
    return index < output->column_count ? &output->columns[index] : &output->lists;
}

// Moves the output into the result. The piece's rows before `done` have been converted.
static bool write_out(Worker *worker, const Piece *piece, size_t done, Fault *fault) {
    Job *job = worker->job;
    Output *output = &worker->converter.output;
    const size_t array_count = job->result->array_count;
    const size_t length = (size_t)ITEMS(ArrowArray, job->inputs)[piece->chunk].length;
    const double share = length ? (double)done / (double)length : 1;
    Place *places = buffer_reserve(&worker->places, array_count * sizeof(Place));
    if (!places) return fail(fault, FAULT_NO_MEMORY);

    if (!wait_until(worker, &job->turn, worker->piece, fault)) return false;
    for (size_t i = 0; i < array_count; i++) {
        Builder *builder = &array_at(job->result, piece->chunk, i)->builder;
        const Cells *cells = cells_for(output, i);
        if (!builder_has_room(builder, cells)) {
            if (builder->length && !wait_until(worker, &job->filling, 0, fault)) return false;
            if (!builder_make_room(builder, cells, share)) return fail(fault, FAULT_NO_MEMORY);
        }
        if (builder_claim(builder, cells, &places[i], fault)) continue;
        fault->row = piece->chunk_row + done - 1; // a row that is too large ends its batch
        return false;
    }
    counter_add(&job->filling, 1);
    if (done == piece->end) counter_add(&job->turn, 1);
    for (size_t i = 0; i < array_count; i++) fill_place(&places[i], cells_for(output, i));
    counter_add(&job->filling, -1);
    output_truncate(output, 0);
    return true;
}

static size_t scratch_size(const Output *output) {
    size_t size = 0;
    for (size_t i = 0; i < output->column_count; i++)
        size += output->columns[i].data.size + output->columns[i].ends.size;
    return size;
}

static bool convert_piece(Worker *worker, const Piece *piece, Fault *fault) {
    const Job *job = worker->job;
    const ArrowArray *array = &ITEMS(ArrowArray, job->inputs)[piece->chunk];
    Converter *converter = &worker->converter;
    Span spans[BATCH_ROWS];
    for (size_t row = piece->first; row < piece->end;) {
        Rows rows;
        bool done = read_batch(&job->type, array, row, piece->end - row, spans, &rows) ||
                    fail(&converter->fault, FAULT_MALFORMED);
        if (!done || !convert_rows(converter, rows)) {
            *fault = converter->fault;
            fault->row += piece->chunk_row + row;
            return false;
        }
        row += rows.count;
        if (!carry_on(worker, fault)) return false;
        const bool has_turn = counter_read(&worker->job->turn) == worker->piece;
        const size_t size_max = has_turn ? CACHED_SIZE_MAX : piece->scratch_max;
        const bool is_full = scratch_size(&converter->output) > size_max;
        if (is_full && row < piece->end && !write_out(worker, piece, row, fault)) return false;
    }
    return write_out(worker, piece, piece->end, fault);
}

// A fault counts only if all the pieces before it had none.
static void settle_fault(Worker *worker, Fault *fault) {
    Fault interruption;
    if (counter_read(&worker->job->stopped) && fault->kind == FAULT_HOST_FAILED) return;
    if (wait_until(worker, &worker->job->turn, worker->piece, &interruption))
        job_stop(worker->job);
    else
        *fault = interruption;
}

bool job_work(Job *job, Host *host, Fault *fault) {
    Worker worker = {.job = job};
    bool done = converter_start(&worker.converter, job->call, host);
    if (!done) {
        job_stop(job);
        fail(fault, FAULT_NO_MEMORY);
    }
    while (done) {
        worker.piece = counter_add(&job->taken, 1) - 1;
        if ((size_t)worker.piece >= ITEM_COUNT(Piece, job->pieces)) break;
        done = convert_piece(&worker, &ITEMS(Piece, job->pieces)[worker.piece], fault);
        if (!done) settle_fault(&worker, fault);
    }
    converter_free(&worker.converter);
    buffer_free(&worker.places);
    return done;
}

void job_free(Job *job) {
    for (size_t i = 0; i < ITEM_COUNT(ArrowArray, job->inputs); i++) {
        ArrowArray *array = &ITEMS(ArrowArray, job->inputs)[i];
        if (array->release) array->release(array);
    }
    if (job->result) column_release(job->result);
    buffer_free(&job->inputs);
    buffer_free(&job->pieces);
    *job = (Job){0};
}
