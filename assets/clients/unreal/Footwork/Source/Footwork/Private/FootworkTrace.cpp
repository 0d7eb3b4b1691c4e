#include "FootworkTrace.h"

#if WITH_FOOTWORK
#include "Engine/Level.h"
#include "Engine/NetDriver.h"
#include "Engine/PackageMapClient.h"
#include "Engine/World.h"
#include "FootworkCollision.h"
#include "FootworkPawn.h"
#include "FootworkSettings.h"
#include "GameFramework/GameStateBase.h"
#include "GameFramework/Pawn.h"
#include "GameFramework/PlayerController.h"
#include "GameFramework/PlayerState.h"
#include "Misc/CommandLine.h"
#include "Misc/EngineVersionComparison.h"
#include "Misc/Parse.h"
#include "Misc/Paths.h"
#include "UObject/Package.h"

DEFINE_LOG_CATEGORY_STATIC(LogFootwork, Log, All);

static std::string MachineOf(const UWorld& World)
{
	using footwork::unreal::NetMode;
	FString Given;
	if (FParse::Value(FCommandLine::Get(), TEXT("FootworkMachine="), Given))
	{
		return ToUtf8(Given);
	}
	const NetMode Networked = World.GetNetMode() == NM_Client ? NetMode::kClient : NetMode::kServer;
	return footwork::unreal::machine_name(World.GetNetMode() == NM_Standalone ? NetMode::kStandalone : Networked,
										  World.GetPackage()->GetPIEInstanceID());
}

static footwork::Options OptionsOf(const UWorld& World)
{
	const UFootworkSettings& Settings = *GetDefault<UFootworkSettings>();
	footwork::Options Options;
	Options.engine = "unreal";
	Options.machine = MachineOf(World);
	Options.level = ToUtf8(UWorld::RemovePIEPrefix(World.GetMapName()));
	Options.address = ToUtf8(Settings.Address);
	Options.port = static_cast<std::uint16_t>(Settings.Port);
	Options.reports_hits = Settings.bReportsHits;
	Options.setup_bytes = 64 << 20;
	Options.linger = std::chrono::milliseconds(200);
	FString File = Settings.File;
	FParse::Value(FCommandLine::Get(), TEXT("FootworkFile="), File);
	if (!File.IsEmpty())
	{
		const FString Saved = FPaths::ConvertRelativePathToFull(FPaths::ProjectSavedDir());
		Options.file =
			footwork::unreal::free_file(ToUtf8(FPaths::ConvertRelativePathToFull(Saved, File)), Options.machine);
		UE_LOG(LogFootwork, Log, TEXT("Recording to %s"), UTF8_TO_TCHAR(Options.file.c_str()));
	}
	return Options;
}

/** The server numbers an actor when it first sends it, which may be never, so it is asked to do so now. */
static std::string NetGuidOf(const AActor& Actor)
{
	UNetDriver* Driver = Actor.GetIsReplicated() || !Actor.HasAuthority() ? Actor.GetNetDriver() : nullptr;
	if (!Driver)
	{
		return {};
	}
#if UE_VERSION_OLDER_THAN(5, 7, 0)
	FNetGUIDCache* Cache = Driver->GuidCache.Get();
#else
	FNetGUIDCache* Cache = Driver->GetNetGuidCache().Get();
#endif
	if (!Cache)
	{
		return {};
	}
	const FNetworkGUID Guid =
		Driver->IsServer() ? Cache->GetOrAssignNetGUID(const_cast<AActor*>(&Actor)) : Cache->GetNetGUID(&Actor);
	return Guid.IsValid() ? ToUtf8(Guid.ToString()) : std::string();
}

FFootworkTrace::FFootworkTrace(UWorld& InWorld)
	: Client(OptionsOf(InWorld)), Pawns(Client), World(InWorld), Machine(MachineOf(InWorld)),
	  Level(Client, GetDefault<UFootworkSettings>()->CollisionRange, GetDefault<UFootworkSettings>()->bSendsMovable,
			[this](const std::string& Text) { Client.log(GetTime(), {}, "Footwork", Text, "Warning"); })
{
}

double FFootworkTrace::GetTime() const
{
	return World.GetTimeSeconds();
}

std::string FFootworkTrace::NameOf(const AActor* Actor)
{
	if (!Actor)
	{
		return {};
	}
	if (const FString* Known = Names.Find(Actor))
	{
		return ToUtf8(*Known);
	}
	footwork::unreal::Identity Identity;
	Identity.object = ToUtf8(Actor->GetName());
	Identity.type = ToUtf8(Actor->GetClass()->GetName());
	Identity.is_placed = Actor->IsNetStartupActor();
	if (!Identity.is_placed)
	{
		Identity.net_guid = NetGuidOf(*Actor);
	}
	const UWorld* Map = Actor->GetTypedOuter<UWorld>();
	if (Map && Map->GetFName() != World.GetFName())
	{
		Identity.sublevel = ToUtf8(Map->GetName());
	}
	const std::string Name = footwork::unreal::actor_name(Identity, Machine);
	Names.Add(Actor, FString(UTF8_TO_TCHAR(Name.c_str())));
	return Name;
}

std::optional<double> FFootworkTrace::GetServerTime() const
{
	if (World.GetNetMode() != NM_Client)
	{
		return World.GetNetMode() == NM_Standalone ? std::nullopt : std::optional<double>(GetTime());
	}
	const AGameStateBase* GameState = World.GetGameState();
	const APlayerController* Controller = World.GetFirstPlayerController();
	const APlayerState* Player = Controller ? Controller->GetPlayerState<APlayerState>() : nullptr;
	if (!GameState || !Player)
	{
		return std::nullopt;
	}
	return footwork::unreal::server_time(GameState->GetServerWorldTimeSeconds(), Player->GetPingInMilliseconds());
}

void FFootworkTrace::ForgetDestroyed()
{
	for (auto It = Names.CreateIterator(); It; ++It)
	{
		if (!It.Key().ResolveObjectPtr())
		{
			Pawns.forget(ToUtf8(It.Value()));
			Handlers.Remove(It.Key());
			It.RemoveCurrent();
		}
	}
}

void FFootworkTrace::Record(const TArray<APawn*>& Present)
{
	ForgetDestroyed();
	if (std::exchange(Problem, Client.problem()).empty() && !Problem.empty())
	{
		UE_LOG(LogFootwork, Display, TEXT("Not recording: %s"), UTF8_TO_TCHAR(Problem.c_str()));
	}
	// A client's frame cannot be merged without the server's time.
	const std::optional<double> ServerTime = GetServerTime();
	if (!Problem.empty() || (World.GetNetMode() == NM_Client && !ServerTime))
	{
		return;
	}
	std::vector<footwork::unreal::Pawn> Frame;
	std::vector<footwork::Vec3> Places;
	for (const APawn* Pawn : Present)
	{
		Frame.push_back(ReadPawn(*Pawn, NameOf(Pawn)));
		Places.push_back(Frame.back().position);
	}
	Level.update(GetTime(), Places, [this](const auto& Scan) { ScanCollision(World, Scan, Level); });
	Pawns.frame(GetTime(), Frame, ServerTime);
	Client.poll([this](const std::string& Key, const footwork::Value& Value) { return Apply(Key, Value); });
}

bool FFootworkTrace::Apply(const std::string& Key, const footwork::Value& Value) const
{
	const FString Name(UTF8_TO_TCHAR(Key.c_str()));
	const FString Text(UTF8_TO_TCHAR(Value.text.value_or(Value.json).c_str()));
	// A copy, because a handler may bind another.
	TArray<FFootworkSet> Bound;
	Handlers.GenerateValueArray(Bound);
	bool bTaken = false;
	for (const FFootworkSet& Handler : Bound)
	{
		bTaken |= Handler.IsBound() && Handler.Execute(Name, Text);
	}
	return bTaken;
}
#endif
