#include "FootworkLibrary.h"

#include "FootworkSubsystem.h"
#include "FootworkTrace.h"

// Evaluates a member of the trace of Actor's world, with Actor's Name and the Time in scope.
#if WITH_FOOTWORK
#define FOOTWORK_CALL(...)                                                                                             \
	if (FFootworkTrace* Trace = UFootworkSubsystem::TraceOf(Actor))                                                    \
	{                                                                                                                  \
		[[maybe_unused]] const double Time = Trace->GetTime();                                                         \
		[[maybe_unused]] const std::string Name = Trace->NameOf(Actor);                                                \
		Trace->__VA_ARGS__;                                                                                            \
	}
#else
#define FOOTWORK_CALL(...)
#endif

void UFootworkLibrary::ReportAttack(const AActor* Actor, const FString& Move, const AActor* Target)
{
	FOOTWORK_CALL(Pawns.attack(Time, Name, ToUtf8(Move), Trace->NameOf(Target)));
}

void UFootworkLibrary::ReportHit(const AActor* Actor, const AActor* Target)
{
	FOOTWORK_CALL(Client.hit(Time, Name, Trace->NameOf(Target)));
}

void UFootworkLibrary::ReportAttackEnd(const AActor* Actor, bool bInterrupted)
{
	FOOTWORK_CALL(Client.attack_end(Time, Name, bInterrupted));
}

void UFootworkLibrary::ReportJump(const AActor* Actor)
{
	FOOTWORK_CALL(Client.jump(Time, Name));
}

void UFootworkLibrary::ReportTraversal(const AActor* Actor, const FString& Action, const FString& Reason, float Height,
									   float Depth, const UObject* Montage, float StartTime, float PlayRate)
{
	FOOTWORK_CALL(Pawns.traversal(Time, Name, ToUtf8(Action), ToUtf8(Reason), Height, Depth,
								  Montage ? ToUtf8(Montage->GetName()) : std::string(), StartTime, PlayRate));
}

void UFootworkLibrary::ReportMoveTo(const AActor* Actor, FVector Goal)
{
	FOOTWORK_CALL(Client.move_to(Time, Name, ToVec3(Goal)));
}

void UFootworkLibrary::ReportTeleport(const AActor* Actor)
{
	FOOTWORK_CALL(Client.teleport(Time, Name));
}

void UFootworkLibrary::ReportRespawn(const AActor* Actor)
{
	FOOTWORK_CALL(Client.respawn(Time, Name));
}

void UFootworkLibrary::ReportLog(const AActor* Actor, const FString& Category, const FString& Text)
{
	FOOTWORK_CALL(Client.log(Time, Name, ToUtf8(Category), ToUtf8(Text)));
}

void UFootworkLibrary::SetTeam(const AActor* Actor, int32 Team)
{
	FOOTWORK_CALL(Pawns.set_team(Name, Team));
}

void UFootworkLibrary::SetAlive(const AActor* Actor, bool bAlive)
{
	FOOTWORK_CALL(Pawns.actor(Name).alive = bAlive);
}

void UFootworkLibrary::SetTargetable(const AActor* Actor, bool bTargetable)
{
	FOOTWORK_CALL(Pawns.actor(Name).targetable = bTargetable);
}

void UFootworkLibrary::SetStyle(const AActor* Actor, const FString& Style)
{
	FOOTWORK_CALL(Pawns.actor(Name).style = ToUtf8(Style));
}

void UFootworkLibrary::SetWeapon(const AActor* Actor, const FString& Weapon)
{
	FOOTWORK_CALL(Pawns.actor(Name).weapon = ToUtf8(Weapon));
}

void UFootworkLibrary::SetLock(const AActor* Actor, const AActor* Target)
{
	FOOTWORK_CALL(Pawns.actor(Name).lock = Trace->NameOf(Target));
}

void UFootworkLibrary::SetSteering(const AActor* Actor, const AActor* Target, float StopDistance)
{
	FOOTWORK_CALL(Pawns.steer(Name, Trace->NameOf(Target), StopDistance));
}

void UFootworkLibrary::SetState(const AActor* Actor, const FString& State)
{
	FOOTWORK_CALL(Pawns.sample(Name).state = ToUtf8(State));
}

void UFootworkLibrary::SetGait(const AActor* Actor, const FString& Gait)
{
	FOOTWORK_CALL(Pawns.sample(Name).gait = ToUtf8(Gait));
}

void UFootworkLibrary::SetPlanted(const AActor* Actor, FName Joint, bool bPlanted)
{
	FOOTWORK_CALL(Pawns.sample(Name).planted[ToJoint(Joint)] = bPlanted);
}

void UFootworkLibrary::SetValue(const AActor* Actor, const FString& Key, double Value)
{
	FOOTWORK_CALL(Pawns.sample(Name).values[ToUtf8(Key)] = Value);
}

void UFootworkLibrary::SendSettings(const AActor* Actor, const FString& Json)
{
	FOOTWORK_CALL(Client.settings(ToUtf8(Json)));
}

void UFootworkLibrary::BindOnSet(const AActor* Actor, FFootworkSet OnSet)
{
	FOOTWORK_CALL(Handlers.Add(Actor, OnSet));
}

int64 UFootworkLibrary::GetDroppedLines(const AActor* Actor)
{
#if WITH_FOOTWORK
	if (const FFootworkTrace* Trace = UFootworkSubsystem::TraceOf(Actor))
	{
		const footwork::Dropped Dropped = Trace->Client.dropped();
		return static_cast<int64>(Dropped.frames + Dropped.others);
	}
#endif
	return 0;
}
