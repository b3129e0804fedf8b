// Dear ImGui's draw list, anti-aliased, through its own OpenGL 3 backend.
#include "harness.h"
#include "window.h"

#include <cmath>
#include <cstring>
#include <imgui.h>
#include <imgui_impl_opengl3.h>
#include <vector>

// A draw list has no transform, so points are moved on their way in.
static struct Place {
    float x = 0, y = 0, scale = 1, cos = 1, sin = 0;
    ImVec2 operator()(float px, float py) const { return {x + cos * px - sin * py, y + sin * px + cos * py}; }
} place;

static ImU32 color_of(const unsigned char *c) { return IM_COL32(c[0], c[1], c[2], c[3]); }

static void draw_path(ImDrawList *d, const Op &op, const ImVec2 *p, const unsigned char *verbs) {
    for (int i = 0; i < op.count; i++) {
        if (verbs[i] == CUBIC_TO)
            d->PathBezierCubicCurveTo(p[i], p[i + 1], p[i + 2]), i += 2;
        else if (verbs[i] != CLOSE)
            d->PathLineTo(p[i]);
    }
    bool is_closed = verbs[op.count - 1] == CLOSE;
    if (is_closed && !memcmp(&d->_Path.front(), &d->_Path.back(), sizeof(ImVec2)))
        d->_Path.pop_back();
    d->AddConcavePolyFilled(d->_Path.Data, d->_Path.Size, color_of(op.color));
    d->PathStroke(color_of(op.edge), op.b * place.scale, is_closed ? ImDrawFlags_Closed : 0);
}

int main(int argc, char **argv) {
    bench_init("imgui", argc > 1 ? argv[1] : "", argc > 2 ? atoi(argv[2]) : 0);
    GLFWwindow *window = open_window();
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.DisplaySize = {1280, 720};
    ImGui_ImplOpenGL3_Init("#version 330");
    float line = roundf(bench_font_px() * 1.17f); // Fonts are sized by line height.
    ImFont *font = io.Fonts->AddFontFromFileTTF(bench_font(), line);

    GLuint textures[256];
    glGenTextures(256, textures);
    for (int i = 0; i < bench_textures(); i++) {
        int side = bench_texture_side(i);
        glBindTexture(GL_TEXTURE_2D, textures[i]);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, bench_texture(i));
    }

    for (std::vector<ImVec2> p;; glfwSwapBuffers(window), glfwPollEvents()) {
        const List *list = bench_frame();
        ImGui_ImplOpenGL3_NewFrame();
        ImGui::NewFrame();
        ImDrawList *d = ImGui::GetBackgroundDrawList();
        for (int i = 0; i < list->count; i++) {
            const Op &op = list->ops[i];
            ImU32 color = color_of(op.color), edge = color_of(op.edge);
            ImVec2 at = place(op.x, op.y), corner = place(op.x + op.w, op.y + op.h);
            float s = place.scale;
            if (op.kind >= POLYLINE && op.kind <= PATH) {
                p.resize(op.count);
                for (int k = 0; k < op.count; k++)
                    p[k] = place(list->points[op.first + k].x, list->points[op.first + k].y);
            }
            switch (op.kind) {
            case SPRITE: {
                float c = op.a ? cosf(op.a) / 2 : .5f, n = op.a ? sinf(op.a) / 2 : 0;
                auto to = [&](float x, float y) { return place(op.x + c * x - n * y, op.y + n * x + c * y); };
                d->AddImageQuad((ImTextureID)textures[op.index], to(-op.w, -op.h), to(op.w, -op.h), to(op.w, op.h),
                                to(-op.w, op.h), {0, 0}, {1, 0}, {1, 1}, {0, 1}, color);
                break;
            }
            case RECT:
                d->AddRectFilled(at, corner, color);
                break;
            case ROUND:
                d->AddRectFilled(at, corner, color, op.a * s);
                if (op.b > 0)
                    d->AddRect(at, corner, edge, op.a * s, op.b * s);
                break;
            case ELLIPSE:
                if (op.w == op.h)
                    d->AddCircleFilled(at, op.w * s, color);
                else
                    d->AddEllipseFilled(at, {op.w * s, op.h * s}, color);
                break;
            case ARC:
                d->PathArcTo(at, (op.a - op.b / 2) * s, op.w, op.h);
                d->PathStroke(color, op.b * s);
                break;
            case LINE:
                d->AddLine(at, place(op.w, op.h), color, op.a * s);
                break;
            case POLYLINE:
                d->AddPolyline(p.data(), op.count, color, op.a * s);
                break;
            case POLYGON:
                if (op.index == CONVEX)
                    d->AddConvexPolyFilled(p.data(), op.count, color);
                else
                    d->AddConcavePolyFilled(p.data(), op.count, color);
                d->AddPolyline(p.data(), op.count, edge, op.b * s, ImDrawFlags_Closed);
                break;
            case CURVE:
                d->AddBezierCubic(p[0], p[1], p[2], p[3], color, op.a * s);
                break;
            case PATH:
                if (op.shape) // Its fill takes no holes, no crossings and only one direction.
                    bench_cannot();
                draw_path(d, op, p.data(), list->verbs + op.first);
                break;
            case TEXT: {
                const char *text = list->text + op.first;
                for (int k = 0; k < 4 && op.b > 0; k++) { // Four copies stand for an outline.
                    ImVec2 by = {at.x + (k & 1 ? op.b : -op.b), at.y + (k & 2 ? op.b : -op.b)};
                    d->AddText(font, line * op.a * s, by, edge, text, text + op.count);
                }
                d->AddText(font, line * op.a * s, at, color, text, text + op.count);
                break;
            }
            case CELLS:
                for (const Op *cell = &op + 1; cell <= &op + op.count; cell++)
                    d->AddRectFilled({cell->x, cell->y}, {cell->x + 8, cell->y + 16}, color_of(cell->edge));
                break;
            case CLIP:
                d->PushClipRect(at, corner, true);
                break;
            case MOVE:
                place = {op.x, op.y, op.a, op.a * cosf(op.b), op.a * sinf(op.b)};
                break;
            case ADD:
                d->AddCallback([](const ImDrawList *, const ImDrawCmd *) { glBlendFunc(GL_SRC_ALPHA, GL_ONE); });
                break;
            case SHADER:
                bench_cannot();
                break;
            case END:
                if (op.index == CLIP)
                    d->PopClipRect();
                else if (op.index == MOVE)
                    place = {};
                else
                    d->AddCallback(ImGui::GetPlatformIO().DrawCallback_ResetRenderState);
            }
        }
        ImGui::Render();
        bench_draw_end();
        glClear(GL_COLOR_BUFFER_BIT);
        ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    }
}
