/* NanoVG, anti-aliased. Its strokes do not darken where they cross themselves. It skips scenes with sprites. */
#include "harness.h"
#include "window.h"

#include <nanovg.h>
#define NANOVG_GL3_IMPLEMENTATION
#include <nanovg_gl.h>

static NVGcolor color_of(const unsigned char *c) { return nvgRGBA(c[0], c[1], c[2], c[3]); }

static void stroke(NVGcontext *vg, float width, const unsigned char *color) {
    nvgStrokeWidth(vg, width);
    nvgStrokeColor(vg, color_of(color));
    nvgStroke(vg);
}

static void fill(NVGcontext *vg, const Op *op) {
    if (op->color[3]) {
        nvgFillColor(vg, color_of(op->color));
        nvgFill(vg);
    }
    if (op->b > 0)
        stroke(vg, op->b, op->edge);
}

static void trace(NVGcontext *vg, const List *list, const Op *op) {
    const Point *p = list->points + op->first;
    for (int i = 0; i < op->count; i++) {
        int verb = i == 0 ? MOVE_TO : op->kind == CURVE ? CUBIC_TO : list->verbs[op->first + i];
        if (verb == MOVE_TO)
            nvgMoveTo(vg, p[i].x, p[i].y);
        else if (verb == LINE_TO)
            nvgLineTo(vg, p[i].x, p[i].y);
        else if (verb == CUBIC_TO)
            nvgBezierTo(vg, p[i].x, p[i].y, p[i + 1].x, p[i + 1].y, p[i + 2].x, p[i + 2].y), i += 2;
        else
            nvgClosePath(vg);
    }
    if (op->kind == POLYGON)
        nvgClosePath(vg);
}

int main(int argc, char **argv) {
    bench_init("nanovg", argc > 1 ? argv[1] : "", argc > 2 ? atoi(argv[2]) : 0);
    GLFWwindow *window = open_window();
    NVGcontext *vg = nvgCreateGL3(NVG_ANTIALIAS | NVG_STENCIL_STROKES);
    int font = nvgCreateFont(vg, "font", bench_font());
    float line = bench_font_px() * 1.17f; /* Fonts are sized by line height. */

    for (;; glfwSwapBuffers(window), glfwPollEvents()) {
        const List *list = bench_frame();
        glClear(GL_COLOR_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
        nvgBeginFrame(vg, 1280, 720, 1);
        nvgFontFaceId(vg, font);
        nvgTextAlign(vg, NVG_ALIGN_TOP);
        nvgMiterLimit(vg, 4);
        for (const Op *op = list->ops; op < list->ops + list->count; op++) {
            nvgBeginPath(vg);
            switch (op->kind) {
            case RECT:
            case ROUND:
                nvgRoundedRect(vg, op->x, op->y, op->w, op->h, op->a);
                fill(vg, op);
                break;
            case ELLIPSE:
                nvgEllipse(vg, op->x, op->y, op->w, op->h);
                fill(vg, op);
                break;
            case ARC:
                nvgArc(vg, op->x, op->y, op->a - op->b / 2, op->w, op->h, NVG_CW);
                stroke(vg, op->b, op->color);
                break;
            case LINE:
                nvgMoveTo(vg, op->x, op->y);
                nvgLineTo(vg, op->w, op->h);
                stroke(vg, op->a, op->color);
                break;
            case POLYLINE:
            case CURVE:
                trace(vg, list, op);
                stroke(vg, op->a, op->color);
                break;
            case POLYGON:
            case PATH:
                trace(vg, list, op);
                fill(vg, op);
                break;
            case TEXT:
                nvgFontSize(vg, line * op->a);
                nvgFillColor(vg, color_of(op->edge));
                for (int i = 0; i < 4 && op->b > 0; i++) /* Four copies stand for an outline. */
                    nvgText(vg, op->x + (i & 1 ? op->b : -op->b), op->y + (i & 2 ? op->b : -op->b),
                            list->text + op->first, NULL);
                nvgFillColor(vg, color_of(op->color));
                nvgText(vg, op->x, op->y, list->text + op->first, NULL);
                break;
            case CLIP:
                nvgSave(vg);
                nvgIntersectScissor(vg, op->x, op->y, op->w, op->h);
                break;
            case MOVE:
                nvgSave(vg);
                nvgTranslate(vg, op->x, op->y);
                nvgRotate(vg, op->b);
                nvgScale(vg, op->a, op->a);
                break;
            case END:
                nvgRestore(vg);
                break;
            default:
                bench_cannot();
            }
        }
        bench_draw_end();
        nvgEndFrame(vg);
    }
}
