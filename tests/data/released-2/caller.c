/* A program written against the second release's headers. It must build, and print the same, with
   the same commands' headers from any later one. Of an approximation it prints no digits. */
#include <stdio.h>

#include "byte.h"
#include "gap.h"
#include "ident.h"
#include "mirror.h"
#include "note.h"
#include "probe.h"
#include "rod.h"
#include "route.h"
#include "script.h"
#include "sine.h"
#include "state.h"
#include "step.h"

static bool (*const byte)(uint32_t, int16_t *) = byte_get;
static int16_t (*const every_byte)(uint8_t) = byte_at;
static bool (*const gap)(uint32_t, uint32_t, uint8_t *) = gap_get;
static bool (*const ident)(uint32_t, uint8_t *) = ident_get;
static bool (*const mirror)(uint32_t, uint8_t *) = mirror_get;
static bool (*const note)(uint32_t, note_value *) = note_get;
static bool (*const probe)(int32_t, int16_t *) = probe_get;
static bool (*const rod)(const char *, size_t, uint32_t *, uint32_t *) = dabiao_rod_get;
static bool (*const route)(uint32_t, route_value *) = route_get;
static route_value (*const every_route)(uint32_t) = route_at;
static bool (*const script)(uint32_t, script_value *) = script_get;
static bool (*const sine)(int32_t, int16_t *) = sine_get;
static int16_t (*const every_sine)(int8_t) = sine_at;
static bool (*const state)(uint32_t, state_value *) = state_get;
static bool (*const step)(uint32_t, uint32_t, int16_t *) = step_get;

#define SHOW(type, call) { type v = (type)7; const bool found = call; printf(" %d:%d", found, (int)v); }
#define FOUND(type, call) { type v; printf(" %d", call); }

int main(void) {
    const route_label handlers[] = {route_speed, route_heart_beat, route_engine, route_drop};
    printf("%d %d %d %d", handlers[0], handlers[1], handlers[2], handlers[3]);
    printf(" %d %d %d", script_Unknown, script_Latin, script_Greek);
    printf(" %d %d %d\n", state_solid, state_gas, state_liquid);
    for (uint32_t at = 0; at < 2000; at++) {
        const uint32_t far = at < 1000 ? at : 0x10FF00 + at - 1000;
        note_value pitch = {7, true};
        route_value way = {route_engine, 7};
        uint32_t horizontal = 7, vertical = 7;
        SHOW(byte_value, byte(at, &v))
        SHOW(gap_value, gap(at / 4, at % 4, &v))
        SHOW(ident_value, ident(144272509 + at - 1000, &v))
        SHOW(mirror_value, mirror(far, &v))
        FOUND(probe_value, probe((int32_t)at * 5 - 5000, &v))
        SHOW(script_value, script(far, &v))
        FOUND(sine_value, sine((int32_t)at - 200, &v))
        SHOW(state_value, state(at, &v))
        SHOW(step_value, step(at / 4, at % 4, &v))
        printf(" %d", note(at, &pitch));
        printf("%d", route(at, &way));
        printf("%d", rod("3141592653589793", at % 17, &horizontal, &vertical));
        printf(" %g %d %d %d", (double)pitch.hertz, pitch.sharp, way.handler, way.length);
        printf(" %d %d", every_byte((uint8_t)at), every_sine((int8_t)(at % 256 - 128)) <= 1000);
        printf(" %d %lu", every_route(0x18FEF000 + at).handler, (unsigned long)(horizontal * 99 + vertical));
        puts("");
    }
    return 0;
}
