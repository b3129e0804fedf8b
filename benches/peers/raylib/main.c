/* raylib, with neither vsync nor a target frame rate. */
#include "harness.h"

#include <raylib.h>
#include <rlgl.h>
#include <stdlib.h>

/* A shader whose output is `color`, a GLSL expression of the texel `t`. */
static Shader load_shader(const char *color) {
    const char *source = "#version 330\n"
                         "uniform sampler2D texture0;\n"
                         "in vec2 fragTexCoord;\n"
                         "out vec4 finalColor;\n"
                         "void main() {\n"
                         "    vec4 t = texture(texture0, fragTexCoord);\n"
                         "    finalColor = %s;\n"
                         "}\n";
    return LoadShaderFromMemory(NULL, TextFormat(source, color));
}

static Color color_of(const unsigned char *c) { return (Color){c[0], c[1], c[2], c[3]}; }

static void draw_polyline(const Vector2 *p, int count, float width, Color color) {
    for (int i = 1; i < count; i++)
        DrawLineEx(p[i - 1], p[i], width, color);
}

int main(int argc, char **argv) {
    bench_init("raylib", argc > 1 ? argv[1] : "", argc > 2 ? atoi(argv[2]) : 0);
    SetTraceLogLevel(LOG_WARNING);
    InitWindow(1280, 720, "raylib");
    if (!IsWindowReady())
        return 1;

    Texture2D textures[256];
    for (int i = 0; i < bench_textures(); i++) {
        int side = bench_texture_side(i);
        Image image = {(void *)bench_texture(i), side, side, 1, PIXELFORMAT_UNCOMPRESSED_R8G8B8A8};
        textures[i] = LoadTextureFromImage(image);
        SetTextureFilter(textures[i], TEXTURE_FILTER_BILINEAR);
    }
    /* raylib sizes fonts by line height: 8 is a 6.9 px em. */
    int line = bench_font_px() * 1.17f + .5f;
    Font font = LoadFontEx(bench_font(), line, NULL, 0);
    Shader shaders[2] = {load_shader("vec4(t.r, 0.0, 0.0, t.a)"), load_shader("vec4(0.0, t.g, 0.0, t.a)")};

    while (!WindowShouldClose()) {
        BeginDrawing();
        const List *list = bench_frame();
        ClearBackground(BLACK);
        rlDisableBackfaceCulling();
        for (const Op *op = list->ops, *last = op + list->count; op < last; op++) {
            Color color = color_of(op->color), edge = color_of(op->edge);
            Rectangle rect = {op->x, op->y, op->w, op->h};
            Vector2 at = {op->x, op->y};
            const Vector2 *p = (const Vector2 *)list->points + op->first;
            switch (op->kind) {
            case SPRITE: {
                Texture2D texture = textures[op->index];
                DrawTexturePro(texture, (Rectangle){0, 0, texture.width, texture.height}, rect,
                               (Vector2){op->w / 2, op->h / 2}, op->a * RAD2DEG, color);
                break;
            }
            case RECT:
                DrawRectangleRec(rect, color);
                break;
            case ROUND: {
                float roundness = 2 * op->a / (op->w < op->h ? op->w : op->h);
                DrawRectangleRounded(rect, roundness, 4, color);
                if (op->b > 0)
                    DrawRectangleRoundedLinesEx(rect, roundness, 4, op->b + .01f, edge);
                break;
            }
            case ELLIPSE:
                if (op->w == op->h)
                    DrawCircleV(at, op->w, color);
                else
                    DrawEllipse(op->x, op->y, op->w, op->h, color);
                break;
            case ARC:
                DrawRing(at, op->a - op->b, op->a, op->w * RAD2DEG, op->h * RAD2DEG, 0, color);
                break;
            case LINE:
                DrawLineEx(at, (Vector2){op->w, op->h}, op->a, color);
                break;
            case POLYLINE:
                draw_polyline(p, op->count, op->a, color);
                break;
            case POLYGON:
                if (op->index == CONCAVE)
                    bench_cannot();
                if (op->index == CONVEX)
                    DrawTriangleFan(p, op->count, color);
                else
                    for (int i = 0; i < op->count; i++)
                        DrawTriangle(at, p[i], p[(i + 1) % op->count], color);
                draw_polyline(p, op->count, op->b, edge);
                DrawLineEx(p[op->count - 1], p[0], op->b, edge);
                break;
            case CURVE:
                DrawSplineSegmentBezierCubic(p[0], p[1], p[2], p[3], op->a, color);
                break;
            case PATH:
                bench_cannot();
                break;
            case TEXT:
                /* Four copies stand for an outline. */
                for (int i = 0; i < 4 && op->b > 0; i++) {
                    Vector2 by = {op->x + (i & 1 ? op->b : -op->b), op->y + (i & 2 ? op->b : -op->b)};
                    DrawTextEx(font, list->text + op->first, by, line * op->a, 0, edge);
                }
                DrawTextEx(font, list->text + op->first, at, line * op->a, 0, color);
                break;
            case CELLS:
                for (const Op *cell = op + 1; cell <= op + op->count; cell++)
                    if (cell->edge[3])
                        DrawRectangle(cell->x, cell->y, 8, 16, color_of(cell->edge));
                for (const Op *cell = op + 1; cell <= op + op->count; cell++)
                    DrawTextCodepoint(font, list->text[cell->first], (Vector2){cell->x, cell->y}, line,
                                      color_of(cell->color));
                op += op->count;
                break;
            case CLIP:
                BeginScissorMode(op->x, op->y, op->w, op->h);
                break;
            case MOVE:
                rlPushMatrix();
                rlTranslatef(op->x, op->y, 0);
                rlRotatef(op->b * RAD2DEG, 0, 0, 1);
                if (op->a != 1)
                    rlScalef(op->a, op->a, 1);
                break;
            case ADD:
                BeginBlendMode(BLEND_ADDITIVE);
                break;
            case SHADER:
                BeginShaderMode(shaders[op->index]);
                break;
            case END:
                if (op->index == CLIP)
                    EndScissorMode();
                else if (op->index == MOVE)
                    rlPopMatrix();
                else if (op->index == ADD)
                    EndBlendMode();
                else if (op + 1 == last || op[1].kind != SHADER)
                    EndShaderMode();
            }
        }
        bench_draw_end();
        EndDrawing();
    }
    return 0;
}
