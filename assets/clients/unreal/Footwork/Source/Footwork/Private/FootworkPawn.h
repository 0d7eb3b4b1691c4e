#pragma once

#include "FootworkCore.h"

class APawn;

/** What a pawn shows in this frame, whether Character Movement, Mover or anything else moves it. */
footwork::unreal::Pawn ReadPawn(const APawn& Pawn, std::string Name);
