// The part of the plugin that needs no engine, and Unreal's types in its terms.
#pragma once

#include "CoreMinimal.h"

#if PLATFORM_WINDOWS
#include "Windows/WindowsHWrapper.h"
#include "Windows/AllowWindowsPlatformTypes.h"
#include "Windows/AllowWindowsPlatformAtomics.h"
#endif
THIRD_PARTY_INCLUDES_START
#include "Core/level.hpp"
#include "Core/machines.hpp"
#include "Core/pawns.hpp"
THIRD_PARTY_INCLUDES_END
#if PLATFORM_WINDOWS
#include "Windows/HideWindowsPlatformAtomics.h"
#include "Windows/HideWindowsPlatformTypes.h"
#endif
// Every system's sockets define it, and it is one of Unreal's pixel formats too.
#undef PF_MAX

inline std::string ToUtf8(const FString& Text)
{
	return TCHAR_TO_UTF8(*Text);
}

/** In lower case, because a name's case can differ from one build to the next. */
inline std::string ToJoint(FName Bone)
{
	return ToUtf8(Bone.ToString().ToLower());
}

inline footwork::Vec3 ToVec3(const FVector& Vector)
{
	return {Vector.X, Vector.Y, Vector.Z};
}
