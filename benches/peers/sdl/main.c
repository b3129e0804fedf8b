/* SDL 3's renderer on OpenGL, for the scenes that have only sprites. */
#include "harness.h"

#include <SDL3/SDL.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    bench_init("sdl", argc > 1 ? argv[1] : "", argc > 2 ? atoi(argv[2]) : 0);
    SDL_Init(SDL_INIT_VIDEO);
    SDL_Renderer *renderer = SDL_CreateRenderer(SDL_CreateWindow("sdl", 1280, 720, SDL_WINDOW_OPENGL), "opengl");
    if (!renderer)
        return 1;

    SDL_Texture *textures[256];
    for (int i = 0; i < bench_textures(); i++) {
        int side = bench_texture_side(i);
        textures[i] = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, side, side);
        SDL_UpdateTexture(textures[i], NULL, bench_texture(i), 4 * side);
    }

    for (;; SDL_RenderPresent(renderer), SDL_PumpEvents()) {
        const List *list = bench_frame();
        SDL_BlendMode blend = SDL_BLENDMODE_BLEND;
        SDL_RenderClear(renderer);
        for (const Op *op = list->ops; op < list->ops + list->count; op++) {
            if (op->kind == ADD || op->kind == END) {
                blend = op->kind == ADD ? SDL_BLENDMODE_ADD : SDL_BLENDMODE_BLEND;
                continue;
            }
            if (op->kind != SPRITE)
                bench_cannot();
            SDL_Texture *texture = textures[op->index];
            SDL_SetTextureBlendMode(texture, blend);
            SDL_SetTextureColorMod(texture, op->color[0], op->color[1], op->color[2]);
            SDL_SetTextureAlphaMod(texture, op->color[3]);
            SDL_FRect rect = {op->x - op->w / 2, op->y - op->h / 2, op->w, op->h};
            SDL_RenderTextureRotated(renderer, texture, NULL, &rect, op->a * 57.29578, NULL, SDL_FLIP_NONE);
        }
        bench_draw_end();
    }
}
